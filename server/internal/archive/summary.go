package archive

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	// A summary has up to summarySentences, and takes no further one once it has summaryTarget bytes.
	summarySentences = 3
	summaryTarget    = 200
	leastSummary     = 40
	// summaryWindow is how much of a text may give the summary, and so bounds its length too.
	summaryWindow = 2000

	doubleQuotes = `"“”„«»「」『』`
	singleQuotes = `'‘’‚`
)

// summaryOf gives whole sentences that stand by themselves: from the article's summary, or else from its opening.
func summaryOf(a *furrowv1.Article) string {
	opening := a.GetText()[:min(len(a.GetText()), summaryWindow)]
	for passage := range strings.SplitSeq(a.GetSummary()+"\n"+opening, "\n") {
		var kept []string
		for _, sentence := range analysis.Sentences(passage) {
			if !isWhole(sentence.Text) || isQuotation(sentence.Text, opening) {
				break
			}
			kept = append(kept, sentence.Text)
			if len(kept) == summarySentences || sentence.End >= summaryTarget {
				break
			}
		}
		if summary := strings.Join(kept, " "); len(summary) >= leastSummary && summary != a.GetHeadline() {
			return summary
		}
	}
	return ""
}

// isWhole is false of a sentence that was cut short.
func isWhole(sentence string) bool {
	sentence = strings.TrimRight(sentence, doubleQuotes+singleQuotes+")] ")
	last, _ := utf8.DecodeLastRuneInString(sentence)
	hasNoStops := unicode.In(last, unicode.Thai, unicode.Lao)
	return hasNoStops || unicode.Is(unicode.Sentence_Terminal, last) && !strings.HasSuffix(sentence, "..")
}

// isQuotation is true of a sentence that begins with someone's words, or leaves them open, or stands among them in
// the text. Its speaker is seldom named in it.
func isQuotation(sentence, text string) bool {
	first, _ := utf8.DecodeRuneInString(sentence)
	before, _, inText := strings.Cut(text, sentence)
	return strings.ContainsRune(doubleQuotes+singleQuotes+"—–", first) || hasOpenQuote(sentence) ||
		inText && hasOpenQuote(before[strings.LastIndexByte(before, '\n')+1:])
}

func hasOpenQuote(text string) (open bool) {
	for _, r := range text {
		open = open != strings.ContainsRune(doubleQuotes, r)
	}
	return open
}
