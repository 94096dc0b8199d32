package pdfedit

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// rebuildNameTree writes a name tree as one sorted node, less the entries whose value has gone.
func rebuildNameTree(owner cos.Value, key string, tree cos.Value) {
	type entry struct {
		name  string
		value cos.Value
	}
	var entries []entry
	seen := map[cos.Identity]bool{}
	for nodes := []cos.Value{tree}; len(nodes) > 0; nodes = nodes[1:] {
		node := nodes[0]
		if seen[node.Identity()] {
			continue
		}
		seen[node.Identity()] = true
		nodes = append(nodes, node.Key("Kids").List()...)
		names := node.Key("Names")
		for i := 0; i+1 < names.Len(); i += 2 {
			if value := names.Index(i + 1); value.Len() > 0 || value.Kind() == cos.KindString {
				entries = append(entries, entry{string(names.Index(i).Bytes()), value})
			}
		}
	}
	if len(entries) == 0 {
		owner.Delete(key)
		return
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	var names []any
	for _, e := range entries {
		names = append(names, []byte(e.name), e.value)
	}
	owner.Set(key, cos.Dict{"Names": names})
}
