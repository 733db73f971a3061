package topic

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	"github.com/furrow/furrow/plugins/sdk/units"
)

const (
	// Format is the version of the topic file format that this release reads and writes.
	Format           = 1
	defaultThreshold = 0.5
)

var languageCode = regexp.MustCompile(`^[a-z]{2,3}$`)

// Parse reads a topic file. An error names the line of the first mistake.
func Parse(text string) (*Topic, error) {
	if err := checkTabs(text); err != nil {
		return nil, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(tidy(text)), &root); err != nil {
		problem := strings.TrimPrefix(err.Error(), "yaml: ")
		firstWord, _, _ := strings.Cut(problem, " ")
		if firstWord == "found" || firstWord == "mapping" || strings.HasPrefix(problem, "did not ") {
			problem = "line 1: " + problem // the parser names every line but the first
		}
		if strings.HasPrefix(strings.TrimSpace(tidy(text)), "```") {
			problem = "line 1: remove the ``` lines around the topic"
		}
		return nil, errors.New(problem + " (the file must be YAML)")
	}
	if len(root.Content) == 0 {
		return nil, errors.New("line 1: the topic file is empty: it needs at least a list of terms")
	}
	t, r := &Topic{Source: tidy(text), Threshold: defaultThreshold, Points: Points{RecentDays: 7}}, &reader{}
	r.checkFormat(root.Content[0])
	saysWiden := false
	r.fields(root.Content[0], map[string]func(*yaml.Node){
		"format":      func(*yaml.Node) {},
		"name":        func(n *yaml.Node) { t.Name = r.text(n) },
		"description": func(n *yaml.Node) { r.text(n) },
		"about":       func(n *yaml.Node) { t.About = r.sentence(n) },
		"seeds":       func(n *yaml.Node) { r.items(n, func(n *yaml.Node) { t.Seeds = append(t.Seeds, r.seed(n)) }) },
		"everything":  func(n *yaml.Node) { t.Everything = r.flag(n) },
		"threshold":   func(n *yaml.Node) { t.Threshold = r.number(n, 0, 1) },
		"terms":       func(n *yaml.Node) { t.Terms = append(t.Terms, r.terms(n, "", 0.01)...) },
		"categories": func(n *yaml.Node) {
			r.pairs(n, func(name, terms *yaml.Node) {
				t.Categories = append(t.Categories, r.text(name))
				t.Terms = append(t.Terms, r.terms(terms, r.text(name), 0.01)...)
			})
		},
		"against": func(n *yaml.Node) { t.Against = r.terms(n, "", 0.01) },
		"ignore":  func(n *yaml.Node) { t.Ignore = r.phrases(n) },
		"exclude": func(n *yaml.Node) { t.Exclude = r.phrases(n) },
		"languages": func(n *yaml.Node) {
			r.items(n, func(n *yaml.Node) { t.Languages = append(t.Languages, r.language(n)) })
		},
		"match": func(n *yaml.Node) { t.Conditions = append(t.Conditions, r.query("match", n)) },
		"also": func(n *yaml.Node) {
			r.items(n, func(n *yaml.Node) { t.Also = append(t.Also, r.query("also", n)) })
		},
		"widen":       func(n *yaml.Node) { t.Learns, saysWiden = r.flag(n), true },
		"model":       func(n *yaml.Node) { t.Model = r.model(n) },
		"corrections": func(n *yaml.Node) { t.Corrections = r.model(n) },
		"points":      func(n *yaml.Node) { r.points(n, &t.Points) },
		"selectors":   func(n *yaml.Node) { t.Selectors = r.selectors(n) },
	})
	t.Learns = t.Learns || t.About != "" && !saysWiden
	isDescribed := len(t.Terms) > 0 || t.About != "" || t.Model != nil
	if !isDescribed && len(t.Conditions) > 0 {
		t.Everything = true
	}
	if !isDescribed && !t.Everything && len(t.Also) == 0 {
		const problem = "the topic has no terms: list some under `terms`, give an `about` or a `match`, " +
			"or set `everything: true`"
		r.fail(root.Content[0], problem)
	}
	if t.Points.CredibleSites == nil {
		for _, seed := range t.Seeds {
			t.Points.CredibleSites = append(t.Points.CredibleSites, Hostname(seed))
		}
	}
	return t, r.err
}

// tidy undoes what editors and word processors do to a file without being asked, and quotes a query that needs it.
func tidy(text string) string {
	text = strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n", "\u00A0", " ").Replace(text)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		lines[i] = strings.ReplaceAll(line[:len(line)-len(rest)], "\t", "    ") + strings.TrimRight(rest, " \t")
		lines[i] = tabAfterDash.ReplaceAllString(lines[i], "$1 ")
		if parts := phraseFirst.FindStringSubmatch(lines[i]); parts != nil {
			lines[i] = parts[1] + "'" + strings.ReplaceAll(parts[2], "'", "''") + "'" + parts[3]
		}
	}
	return strings.Join(lines, "\n")
}

var (
	tabAfterDash = regexp.MustCompile(`^( *-)\t+`)
	querySyntax  = regexp.MustCompile(`["()*:-]|\b(AND|OR|NOT|NEAR)\b`)
	// phraseFirst matches a query that begins with a phrase and goes on, which is no YAML until it is quoted.
	phraseFirst = regexp.MustCompile(`^((?:match|also): +)("[^"\\]*" *[^ #].*?)( +#.*)?$`)
	listItem    = regexp.MustCompile(`^([ \t]*)-\s+\S`)
)

// checkTabs finds two items of a list that a tab keeps from lining up, which YAML may join into one.
func checkTabs(text string) error {
	var above []string
	for i, line := range strings.Split(text, "\n") {
		item := listItem.FindStringSubmatch(line)
		if item != nil && above != nil && strings.Contains(item[1], "\t") != strings.Contains(above[1], "\t") &&
			len(strings.ReplaceAll(item[1], "\t", "    ")) != len(strings.ReplaceAll(above[1], "\t", "    ")) {
			return fmt.Errorf("line %d: this list is indented with both tabs and spaces: use spaces alone", i+1)
		}
		if rest := strings.TrimSpace(line); rest != "" && rest[0] != '#' {
			above = item
		}
	}
	return nil
}

// checkFormat goes first, since a newer file's other keys would only mislead.
func (r *reader) checkFormat(root *yaml.Node) {
	r.pairs(root, func(key, value *yaml.Node) {
		if key.Value == "format" && r.number(value, 1, 1e6) > Format {
			const problem = "the file is in format %s and this Furrow reads up to %d: use a newer Furrow"
			r.fail(value, problem, value.Value, Format)
		}
	})
}

// terms reads a list of strong terms, or lists of terms by their weight.
func (r *reader) terms(n *yaml.Node, category string, least float64) (terms []Term) {
	add := func(list *yaml.Node, weight float64) {
		for _, phrase := range r.phrases(list) {
			terms = append(terms, Term{Text: phrase, Weight: weight, Category: category})
		}
	}
	n = resolve(n)
	if n.Kind == yaml.MappingNode {
		r.pairs(n, func(weight, list *yaml.Node) { add(list, r.number(weight, least, 1000)) })
	} else {
		add(n, Strong)
	}
	return terms
}

func (r *reader) phrases(n *yaml.Node) (phrases []string) {
	r.items(n, func(item *yaml.Node) {
		list := units.SplitList(r.text(item))
		r.count(item, len(list))
		for _, phrase := range list {
			// Release 0.1 split at commas alone, and took a file that had such a part inside a longer term.
			isPartOfOld := len(list) > 1 && strings.ContainsAny(r.text(item), ";\n，、،")
			if err := r.analyzer.CheckKeyword(phrase); err == nil {
				phrases = append(phrases, phrase)
			} else if !isPartOfOld {
				r.fail(item, "%v", err)
			}
		}
	})
	return phrases
}

func (r *reader) query(key string, n *yaml.Node) *query.Query {
	r.text(n) // which would trim the curly quotes of a phrase
	text := resolve(n).Value
	isPlainWords := len(strings.Fields(text)) > 1 && !querySyntax.MatchString(text)
	if n.Style == yaml.DoubleQuotedStyle && isPlainWords {
		text = `"` + text + `"` // YAML has taken the quotes of a phrase for its own
	}
	parsed, err := query.Parse(text)
	if err != nil {
		r.fail(n, "%s: %v", key, err)
	}
	return parsed
}

func (r *reader) sentence(n *yaml.Node) string {
	sentence := r.text(n)
	if err := checkSentence(sentence); err != nil {
		r.fail(n, "about: %v", err)
	}
	return sentence
}

func (r *reader) points(n *yaml.Node, p *Points) {
	r.fields(n, map[string]func(*yaml.Node){
		"terms":           func(n *yaml.Node) { p.Terms = r.terms(n, "", -1000) },
		"credible_source": func(n *yaml.Node) { p.CredibleSource = r.number(n, -1000, 1000) },
		"credible_sites": func(n *yaml.Node) {
			r.items(n, func(n *yaml.Node) { p.CredibleSites = append(p.CredibleSites, Hostname(r.seed(n))) })
		},
		"recent":      func(n *yaml.Node) { p.Recent = r.number(n, -1000, 1000) },
		"recent_days": func(n *yaml.Node) { p.RecentDays = r.number(n, 0, 36500) },
	})
}

func (r *reader) model(n *yaml.Node) *Model {
	m := &Model{Weights: map[string]float64{}}
	r.fields(n, map[string]func(*yaml.Node){
		"bias": func(n *yaml.Node) { m.Bias = r.number(n, -1000, 1000) },
		"weights": func(n *yaml.Node) {
			r.pairs(n, func(stem, weight *yaml.Node) { m.Weights[r.text(stem)] = r.number(weight, -1000, 1000) })
		},
	})
	return m
}

func (r *reader) selectors(n *yaml.Node) map[string]Selectors {
	sites := map[string]Selectors{}
	into := func(field *string) func(*yaml.Node) {
		return func(n *yaml.Node) {
			*field = r.text(n)
			if _, err := cascadia.Compile(*field); err != nil {
				r.fail(n, "%.60q is no CSS selector (one that starts with # needs quotes): %v", *field, err)
			}
		}
	}
	r.pairs(n, func(site, rules *yaml.Node) {
		var s Selectors
		r.fields(rules, map[string]func(*yaml.Node){
			"body":     into(&s.Body),
			"headline": into(&s.Headline),
			"author":   into(&s.Author),
			"date":     into(&s.Date),
			"remove":   into(&s.Remove),
		})
		sites[Hostname(r.seed(site))] = s
	})
	return sites
}

func (r *reader) seed(n *yaml.Node) string {
	seed := r.text(n)
	if host := Hostname(seed); host != "localhost" && !strings.ContainsAny(host, ".:") {
		r.fail(n, "%.60q is not a URL or a domain: write it like https://example.com/news", seed)
	}
	return seed
}

func (r *reader) language(n *yaml.Node) string {
	code, _, _ := strings.Cut(strings.ToLower(r.text(n)), "-")
	if !languageCode.MatchString(code) {
		r.fail(n, "%.60q is not a language code: write it like en or de", code)
	}
	return cmp.Or(analysis.LanguageCode(code), code)
}

// Hostname gives the host of a URL or a bare domain, in lower case and without "www.".
func Hostname(address string) string {
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		rest = scheme
	}
	parsed, err := url.Parse("//" + rest[:strings.IndexAny(rest+"/", "/?#")])
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www.")
}

// Within reports whether a host is a domain or lies under it.
func Within(host, domain string) bool {
	return host == domain || strings.HasSuffix(host, "."+domain)
}
