// Fetch puts the weights where the build embeds them. `make models` runs it from the repository's root.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
)

func main() {
	job := job{
		hub:       cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"),
		downloads: "build/models",
		into:      "internal/vision/models/files",
		sources:   sources(),
	}
	flag.StringVar(&job.from, "from", "", "take the files from this `folder`, and not from their makers")
	flag.BoolVar(&job.optional, "optional", false, "keep the files that are in place, and succeed if none can be had")
	flag.BoolVar(&job.official, "official", false, "accept only the makers' own files, even from a folder")
	flag.Parse()
	if err := job.run(os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "models:", err)
		os.Exit(1)
	}
}
