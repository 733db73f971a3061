package topic

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	"github.com/furrow/furrow/plugins/sdk/units"
	"github.com/furrow/furrow/plugins/sdk/yamlfile"
)

const (
	// Format is the version of the topic file format that this release reads and writes.
	Format           = 1
	defaultThreshold = 0.5
)

var languageCode = regexp.MustCompile(`^[a-z]{2,3}$`)

// Parse reads a topic file. An error names the line of the first mistake.
func Parse(text string) (*Topic, error) {
	file, err := yamlfile.ParseFirst(quoteQueries(strings.ReplaceAll(text, "\u00A0", " ")))
	if err != nil {
		return nil, err
	}
	if yamlfile.IsEmpty(file.Root) {
		return nil, errors.New("line 1: the topic file is empty: it needs at least a list of terms")
	}
	t := &Topic{Source: file.Source, Threshold: defaultThreshold, Points: Points{RecentDays: 7}}
	r := &reader{Reader: file}
	r.checkFormat(file.Root)
	saysWiden := false
	r.Fields(file.Root, map[string]func(*yaml.Node){
		"format":      func(*yaml.Node) {},
		"name":        func(n *yaml.Node) { t.Name = r.text(n) },
		"description": func(n *yaml.Node) { r.text(n) },
		"about":       func(n *yaml.Node) { t.About = r.sentence(n) },
		"seeds":       func(n *yaml.Node) { r.Items(n, func(n *yaml.Node) { t.Seeds = append(t.Seeds, r.seed(n)) }) },
		"everything":  func(n *yaml.Node) { t.Everything = r.Bool(n) },
		"threshold":   func(n *yaml.Node) { t.Threshold = r.number(n, 0, 1) },
		"terms":       func(n *yaml.Node) { t.Terms = append(t.Terms, r.terms(n, "", 0.01)...) },
		"categories": func(n *yaml.Node) {
			r.Pairs(n, func(name, terms *yaml.Node) {
				t.Categories = append(t.Categories, r.text(name))
				t.Terms = append(t.Terms, r.terms(terms, r.text(name), 0.01)...)
			})
		},
		"against": func(n *yaml.Node) { t.Against = r.terms(n, "", 0.01) },
		"ignore":  func(n *yaml.Node) { t.Ignore = r.phrases(n) },
		"exclude": func(n *yaml.Node) { t.Exclude = r.phrases(n) },
		"languages": func(n *yaml.Node) {
			r.Items(n, func(n *yaml.Node) { t.Languages = append(t.Languages, r.language(n)) })
		},
		"match": func(n *yaml.Node) { t.Conditions = append(t.Conditions, r.query("match", n)) },
		"also": func(n *yaml.Node) {
			r.Items(n, func(n *yaml.Node) { t.Also = append(t.Also, r.query("also", n)) })
		},
		"widen":       func(n *yaml.Node) { t.Learns, saysWiden = r.Bool(n), true },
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
		r.Fail(file.Root, problem)
	}
	if t.Points.CredibleSites == nil {
		for _, seed := range t.Seeds {
			t.Points.CredibleSites = append(t.Points.CredibleSites, Hostname(seed))
		}
	}
	return t, r.Err()
}

var (
	querySyntax = regexp.MustCompile(`["()*:-]|\b(AND|OR|NOT|NEAR)\b`)
	// phraseFirst matches a query that begins with a phrase and goes on, which is no YAML until it is quoted.
	phraseFirst = regexp.MustCompile(`^(\x{FEFF}?(?:match|also): +)("[^"\\]*" *[^\s#].*?)( +#.*|\s*)$`)
	textLine    = regexp.MustCompile(`[^\r\n]+`)
)

func quoteQueries(text string) string {
	return textLine.ReplaceAllStringFunc(text, func(line string) string {
		if parts := phraseFirst.FindStringSubmatch(line); parts != nil {
			return parts[1] + "'" + strings.ReplaceAll(parts[2], "'", "''") + "'" + parts[3]
		}
		return line
	})
}

// checkFormat goes first, since a newer file's other keys would only mislead.
func (r *reader) checkFormat(root *yaml.Node) {
	r.Pairs(root, func(key, value *yaml.Node) {
		if key.Value == "format" && r.number(value, 1, 1e6) > Format {
			const problem = "the file is in format %s and this Furrow reads up to %d: use a newer Furrow"
			r.Fail(value, problem, value.Value, Format)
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
	if yamlfile.HasKeys(n) {
		r.Pairs(n, func(weight, list *yaml.Node) { add(list, r.number(weight, least, 1000)) })
	} else {
		add(n, Strong)
	}
	return terms
}

func (r *reader) phrases(n *yaml.Node) (phrases []string) {
	r.Items(n, func(item *yaml.Node) {
		list := units.SplitList(r.text(item))
		r.phraseCount += len(list)
		if r.phraseCount > maxPhrases {
			r.Fail(item, "the file holds more than %d terms", maxPhrases)
		}
		for _, phrase := range list {
			// Release 0.1 split at commas alone, and took a file that had such a part inside a longer term.
			isPartOfOld := len(list) > 1 && strings.ContainsAny(r.text(item), ";\n，、،")
			if err := r.analyzer.CheckKeyword(phrase); err == nil {
				phrases = append(phrases, phrase)
			} else if !isPartOfOld {
				r.Fail(item, "%v", err)
			}
		}
	})
	return phrases
}

func (r *reader) query(key string, n *yaml.Node) *query.Query {
	text := r.Text(n) // with the curly quotes of a phrase
	isPlainWords := len(strings.Fields(text)) > 1 && !querySyntax.MatchString(text)
	if n.Style == yaml.DoubleQuotedStyle && isPlainWords {
		text = `"` + text + `"` // YAML has taken the quotes of a phrase for its own
	}
	parsed, err := query.Parse(text)
	if err != nil {
		r.Fail(n, "%s: %v", key, err)
	}
	return parsed
}

func (r *reader) sentence(n *yaml.Node) string {
	sentence := r.text(n)
	if err := checkSentence(sentence); err != nil {
		r.Fail(n, "about: %v", err)
	}
	return sentence
}

func (r *reader) points(n *yaml.Node, p *Points) {
	r.Fields(n, map[string]func(*yaml.Node){
		"terms":           func(n *yaml.Node) { p.Terms = r.terms(n, "", -1000) },
		"credible_source": func(n *yaml.Node) { p.CredibleSource = r.number(n, -1000, 1000) },
		"credible_sites": func(n *yaml.Node) {
			r.Items(n, func(n *yaml.Node) { p.CredibleSites = append(p.CredibleSites, Hostname(r.seed(n))) })
		},
		"recent":      func(n *yaml.Node) { p.Recent = r.number(n, -1000, 1000) },
		"recent_days": func(n *yaml.Node) { p.RecentDays = r.number(n, 0, 36500) },
	})
}

func (r *reader) model(n *yaml.Node) *Model {
	m := &Model{Weights: map[string]float64{}}
	r.Fields(n, map[string]func(*yaml.Node){
		"bias": func(n *yaml.Node) { m.Bias = r.number(n, -1000, 1000) },
		"weights": func(n *yaml.Node) {
			r.Pairs(n, func(stem, weight *yaml.Node) { m.Weights[r.text(stem)] = r.number(weight, -1000, 1000) })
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
				r.Fail(n, "%.60q is no CSS selector (one that starts with # needs quotes): %v", *field, err)
			}
		}
	}
	r.Pairs(n, func(site, rules *yaml.Node) {
		var s Selectors
		r.Fields(rules, map[string]func(*yaml.Node){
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
		r.Fail(n, "%.60q is not a URL or a domain: write it like https://example.com/news", seed)
	}
	return seed
}

func (r *reader) language(n *yaml.Node) string {
	code, _, _ := strings.Cut(strings.ToLower(r.text(n)), "-")
	if !languageCode.MatchString(code) {
		r.Fail(n, "%.60q is not a language code: write it like en or de", code)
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
