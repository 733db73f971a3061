package classify

import (
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// noted gives the built-in topic's classifier, an article, and its notes on that.
func noted(t testing.TB) (c *Classifier, doc sdk.Document, notes string) {
	agrarian, err := topic.Load(sdk.Topic{Builtin: "agrarian"})
	if err == nil {
		c, err = New(agrarian, &analysis.Analyzer{})
	}
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Repeat("The farmers sold their cattle, and spent the money on pest control for the wheat. ", 60)
	doc = sdk.Document{Headline: "Livestock prices rise", Text: text, Language: "en"}
	verdict, err := c.Classify(t.Context(), doc, sdk.ClassifyOptions{Notes: true})
	if err != nil || verdict.Notes == "" {
		t.Fatalf("no notes: %+v, %v", verdict, err)
	}
	return c, doc, verdict.Notes
}

func TestNotesCountOnlyForTheTextThatTheyWereMadeOn(t *testing.T) {
	c, doc, notes := noted(t)
	edited := doc
	edited.Headline = "Agronomy"
	for name, given := range map[string]struct {
		doc         sdk.Document
		notes, want string
	}{
		"its own":              {doc, notes, "livestock, cattle, pest control"},
		"none":                 {doc, "", "livestock, cattle, pest control"},
		"cut short":            {doc, notes[:len(notes)-1], "livestock, cattle, pest control"},
		"another classifier's": {doc, strings.Repeat("1", len(notes)), "livestock, cattle, pest control"},
		"of an earlier text":   {edited, notes, "cattle, agronomy, pest control"},
		"trusted unread":       {doc, c.notesKey(doc) + "1" + strings.Repeat("0", len(c.Points.Terms)-1), "agriculture"},
	} {
		var found []string
		for _, term := range c.PointTerms(given.doc, given.notes) {
			found = append(found, term.Label())
		}
		if got := strings.Join(found, ", "); got != given.want {
			t.Errorf("%s: got %s, want %s", name, got, given.want)
		}
	}
}

// BenchmarkPointTerms classifies an article and finds its points.
func BenchmarkPointTerms(b *testing.B) {
	c, doc, _ := noted(b)
	for name, options := range map[string]sdk.ClassifyOptions{"with notes": {Notes: true}, "without": {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				verdict, _ := c.Classify(b.Context(), doc, options)
				c.PointTerms(doc, verdict.Notes)
			}
		})
	}
}
