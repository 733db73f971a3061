// Package topic reads topic files, holds the built-in topics, and finds a topic's terms in text.
package topic

import (
	"cmp"
	"embed"
	"fmt"
	"strings"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
)

//go:embed builtin/*.yaml
var builtin embed.FS

// Strong is the weight of a term that, said a few times, makes a text on topic.
const Strong = 3

// Topic is a topic file, read and checked.
type Topic struct {
	// Source is the file that it was read from, and empty for keywords.
	Source string
	Name   string
	// About is a sentence that says what the topic is, or empty.
	About string
	Seeds []string
	// Everything is true of a topic that accepts every article.
	Everything bool
	// Threshold is the least relevance of an on-topic article.
	Threshold  float64
	Terms      []Term
	Categories []string
	// Against holds terms whose weight counts against the topic.
	Against []Term
	// Ignore holds phrases whose words count for nothing there, such as "cash cow".
	Ignore []string
	// Exclude holds terms that put a text off topic.
	Exclude []string
	// Languages restricts articles to these ISO 639 codes, if there are any.
	Languages []string
	// Conditions are the queries that an on-topic article must match, whatever is learnt.
	Conditions []*query.Query
	// Also are the queries whose every match is on topic, whatever the rest says.
	Also []*query.Query
	// Learns lets a crawl learn the topic from the pages that it finds, and find its words in each language.
	Learns bool
	// Model is nil unless the topic was trained on examples.
	Model *Model
	// Corrections add to the log-odds that the terms or the model give. They are nil unless it was trained further.
	Corrections *Model
	Points      Points
	// Selectors holds CSS selectors by domain.
	Selectors map[string]Selectors
}

// Term is a word or phrase of the topic.
type Term struct {
	// Text matches in any inflection, but for its words that start with "=".
	Text     string
	Weight   float64
	Category string
	// Prefix is true if it also matches the words that begin with it.
	Prefix bool
	// FoundFor is the text of the term that the word model has found it for, or empty.
	FoundFor string
}

// Model is a linear classifier over the stems of a text.
type Model struct {
	Bias    float64
	Weights map[string]float64
}

// Points is the table by which articles are scored.
type Points struct {
	// Terms earn their weight once each.
	Terms          []Term
	CredibleSites  []string
	CredibleSource float64
	Recent         float64
	RecentDays     float64
}

// Selectors say where one site keeps the parts of an article.
type Selectors struct {
	Body, Headline, Author, Date, Remove string
}

// Load reads the topic that the user asked for.
func Load(asked sdk.Topic) (*Topic, error) {
	t, err := read(asked)
	if err != nil {
		return nil, err
	}
	t.Learns = t.Learns && !asked.Literal
	err = cmp.Or(addQuery(&t.Conditions, "match", asked.Match), addQuery(&t.Also, "also", asked.Also))
	if err != nil {
		return nil, err
	}
	if terms := TermsOf(t.Conditions); asked.Builtin == "any" && len(terms) > 0 {
		t.Name = nameAfter(terms[0])
	}
	return t, nil
}

func read(asked sdk.Topic) (*Topic, error) {
	switch {
	case asked.File != "":
		return Parse(asked.File)
	case asked.About != "":
		return fromSentence(asked.About, asked.Keywords)
	case len(asked.Keywords) > 0:
		return FromKeywords(asked.Keywords)
	}
	text, err := builtin.ReadFile("builtin/" + asked.Builtin + ".yaml")
	if err != nil {
		const problem = "%q is not built in: choose agrarian or any, or give a topic file or keywords"
		return nil, fmt.Errorf(problem, asked.Builtin)
	}
	return Parse(string(text))
}

// FromKeywords makes a topic in which each keyword is a strong term and earns a point.
func FromKeywords(keywords []string) (*Topic, error) {
	t := &Topic{Threshold: defaultThreshold, Learns: true}
	analyzer := &analysis.Analyzer{}
	var refusal error
	for _, keyword := range keywords {
		keyword = strings.TrimSpace(keyword)
		// The coordinator refuses a keyword that cannot match, but a crawl that 0.2 stored may have one among others.
		if err := analyzer.CheckKeyword(keyword); err != nil {
			refusal = err
			continue
		}
		t.Terms = append(t.Terms, Term{Text: keyword, Weight: Strong})
		t.Points.Terms = append(t.Points.Terms, Term{Text: keyword, Weight: 1})
	}
	if len(t.Terms) == 0 {
		return nil, refusal
	}
	t.Name = nameAfter(t.Terms[0])
	return t, nil
}

func nameAfter(term Term) string {
	name := []rune(strings.ToLower(strings.Join(strings.Fields(term.Label()), "-")))
	return string(name[:min(len(name), 60)])
}

// Label is the term as it is shown.
func (t Term) Label() string {
	return strings.ReplaceAll(t.Text, "=", "")
}
