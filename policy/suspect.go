package policy

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
)

// A Suspect is a name at text[Start:End] that is not protected, but may give an entity away.
type Suspect struct {
	Label      string // PERSON, ORG, GPE or PRODUCT
	Start, End int
}

const product detect.Kind = "product"

// everydayNames are never suspects.
var everydayNames = sync.OnceValue(func() []string {
	return strings.Split("Android,Angular,Ansible,Apache,API,AWS,Azure,Bash,BigQuery,Chrome,CI,Claude,CLI,CSS,CSV,Django,Docker,"+
		"DevOps,DynamoDB,Excel,FastAPI,Firefox,Flask,Git,GitHub,GitHub Actions,GitLab,Go,GraphQL,HTML,HTTP,HTTPS,iOS,iPad,iPhone,"+
		"Java,JavaScript,Jenkins,Jira,JSON,Kafka,Kotlin,Kubernetes,Lacuna,LinkedIn,Linux,macOS,Markdown,MCP,MongoDB,MySQL,Node.js,"+
		"NumPy,OAuth,OpenAPI,PDF,PhD,PHP,Postgres,PostgreSQL,PowerPoint,PowerShell,PyTorch,Python,React,README,Redis,REST,Ruby,Rust,"+
		"SaaS,SDK,SharePoint,Slack,SQL,SQLite,Swift,TensorFlow,Terraform,TypeScript,Ubuntu,Unix,URL,Windows,Word,XML,YAML,YouTube", ",")
})

// Suspects returns the first mention of each person, organisation, place and
// product in text that is neither protected, nor an identifier, nor on the allowlist.
// It finds none unless some entry is a concept.
func (p *Policy) Suspects(text string) []Suspect {
	if !slices.ContainsFunc(p.entries, func(e Entry) bool { return e.Concept }) {
		return nil
	}
	allowed := detect.New(nil, detect.NewTerms(detect.Text, slices.Concat(everydayNames(), p.allowlist))).Find(text)
	protected := detect.New(detect.IdentifierKinds(), p).Find(text) // "MRN H1234567" has the form of a product
	labels := map[detect.Kind]string{detect.Person: "PERSON", detect.Org: "ORG", detect.Location: "GPE", product: "PRODUCT"}
	var suspects []Suspect
	seen := map[string]bool{}
	for _, f := range names(text) {
		if key := detect.Fold(text[f.Start:f.End]); !seen[key] && !span.Overlaps(protected, f) && !within(allowed, f) {
			suspects, seen[key] = append(suspects, Suspect{labels[f.Kind], f.Start, f.End}), true
		}
	}
	return suspects
}

// within reports whether one of the sorted, disjoint spans holds all of f.
func within(spans []detect.Finding, f detect.Finding) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End >= f.End })
	return i < len(spans) && spans[i].Start <= f.Start
}

// names adds products to what the name model finds. Its people and places stand,
// but it takes many a product for an organisation.
func names(text string) []detect.Finding {
	named := detect.New([]detect.Kind{detect.Person, detect.Org, detect.Location}).Find(text)
	certain := slices.DeleteFunc(slices.Clone(named), func(f detect.Finding) bool {
		return f.Kind == detect.Org && !strings.Contains(text[f.Start:f.End], " ")
	})
	made := slices.DeleteFunc(products(text), func(f detect.Finding) bool { return span.Overlaps(certain, f) })
	named = append(slices.DeleteFunc(named, func(f detect.Finding) bool { return span.Overlaps(made, f) }), made...)
	slices.SortFunc(named, func(a, b detect.Finding) int { return a.Start - b.Start })
	return named
}

// products finds capitalised words that look like a product's name: "FalconEye",
// "Falcon™", "Project Falcon", "Falcon Pro" and "Falcon X200".
func products(text string) []detect.Finding {
	var found []detect.Finding
	for at := 0; at < len(text); {
		word := wordAt(text, at)
		end := at + len(word)
		if isCapitalised(word) {
			var next string
			if strings.HasPrefix(text[end:], " ") {
				next = wordAt(text, end+1)
			}
			isPair := isCapitalised(next) && (isModel(next) || word == "Project" || word == "Operation" || word == "Codename")
			if isPair {
				end += 1 + len(next)
			}
			if isPair || hasHump(word) || strings.HasPrefix(text[end:], "™") || strings.HasPrefix(text[end:], "®") {
				found = append(found, detect.Finding{Kind: product, Start: at, End: end})
			}
		}
		at = max(end, at+1)
	}
	return found
}

func wordAt(text string, at int) string {
	rest := strings.TrimLeftFunc(text[at:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return text[at : len(text)-len(rest)]
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func hasHump(word string) bool {
	lower := strings.IndexFunc(word, unicode.IsLower)
	return lower > 0 && strings.ContainsFunc(word[lower:], unicode.IsUpper)
}

func isModel(word string) bool {
	switch word {
	case "Pro", "Plus", "Ultra", "Lite", "Cloud", "Suite", "Studio", "Enterprise":
		return true
	}
	return len(word) > 2 && strings.ContainsFunc(word, unicode.IsDigit)
}
