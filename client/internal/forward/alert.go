package forward

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/client/internal/output"
	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// The most characters that a message has of each.
const (
	maxName     = 100
	maxHeadline = 300
	maxPassage  = 1000
)

// alert is what a person is told of an event. Each field is one line of plain text.
type alert struct {
	// Change comes before the headline, and is empty for a new article.
	Change                         string
	Headline, URL, Byline, Summary string
	// Sentence shows why the article was sent. It is empty if the summary has it.
	Sentence string
}

// alerts words the events of one output.
type alerts struct {
	// match is nil without a query.
	match    *query.Query
	analyzer analysis.Analyzer
}

func newAlerts(filter *furrowv1.ArticleFilter) *alerts {
	match, err := query.Parse(filter.GetMatch())
	if err != nil { // the coordinator says what is wrong with a query, before any event
		match = nil
	}
	return &alerts{match: match}
}

func (w *alerts) of(e *event) alert {
	article := e.GetArticle()
	name := cmp.Or(article.GetSiteName(), article.GetSite())
	a := alert{
		Headline: line(cmp.Or(article.GetHeadline(), article.GetUrl()), maxHeadline),
		URL:      output.Safe(article.GetUrl()),
		Byline:   byline(name, article.GetPublishedAt(), article.GetPublishedTimeKnown()),
		Summary:  line(article.GetSummary(), maxPassage),
	}
	if sentence := line(w.matchedSentence(article), maxPassage); !strings.Contains(a.Summary, sentence) {
		a.Sentence = sentence
	}
	switch e.GetKind() {
	case furrowv1.EventKind_EVENT_KIND_UPDATED:
		a.Change = "Updated: "
	case furrowv1.EventKind_EVENT_KIND_RETRACTED:
		a.Change = "Retracted: "
	}
	return a
}

// matchedSentence is the first with the most of the query's terms, or else the one that shows the topic best.
func (w *alerts) matchedSentence(article *furrowv1.Article) (best string) {
	if sentences := article.GetMatchedSentences(); len(sentences) > 0 {
		best = sentences[0]
	}
	if w.match == nil {
		return best
	}
	language, most := analysis.LanguageUnlessKnown(article.GetLanguage(), article.GetText()), 0
	for _, sentence := range analysis.Sentences(article.GetText()) {
		words, count := &query.Article{Language: language, Text: w.analyzer.Tokens(sentence.Text, language)}, 0
		for i, term := range w.match.Terms {
			if !term.Excluded && term.Field.IsText() && w.match.Has(&w.analyzer, words, i) {
				count++
			}
		}
		if count > most {
			best, most = sentence.Text, count
		}
	}
	return best
}

// byline gives a time in the machine's zone. A bare date stays in UTC, since another zone would change its day.
func byline(name string, published *timestamppb.Timestamp, timeKnown bool) string {
	date := "undated"
	switch {
	case published != nil && timeKnown:
		date = published.AsTime().Local().Format("2 Jan 2006 15:04 MST")
	case published != nil:
		date = published.AsTime().Format("2 Jan 2006")
	}
	return line(name, maxName) + " · " + date
}

// line makes one line of at most so many characters.
func line(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(output.Safe(text)), " "))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
