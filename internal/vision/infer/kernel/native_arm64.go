package kernel

func native() []*Set { return []*Set{setNEON()} }
