package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

func TestSentencesOfATextComeBackFromTheirSpans(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := []rune(rapid.String().Draw(t, "text"))
		var sentences []string
		for range rapid.IntRange(0, 4).Draw(t, "sentences") {
			start := rapid.IntRange(0, len(text)).Draw(t, "start")
			end := rapid.IntRange(start, len(text)).Draw(t, "end")
			sentences = append(sentences, string(text[start:end]))
		}
		if got := sentencesAt(spansOf(sentences, string(text)), string(text)); !slices.Equal(got, sentences) {
			t.Fatalf("got %q, want %q", got, sentences)
		}
	})
}

func TestASpanBeyondAnEditedTextIsLeftOut(t *testing.T) {
	if got := sentencesAt(idList{0, 5, 6, 40}, "Wheat rose."); !slices.Equal(got, []string{"Wheat"}) {
		t.Errorf("got %q", got)
	}
}

func TestMatchedSentencesComeBackWhetherOrNotTheyAreInTheText(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	for _, want := range [][]string{{"Rye fell.", "Wheat rose."}, {"Wheat rose.", "It is about grain."}, nil} {
		article := &Article{
			Page:    &furrowv1.Page{Text: "Wheat rose. Rye fell."},
			Story:   &dedup.Story{},
			Verdict: &furrowv1.Verdict{Relevant: true, MatchedSentences: want},
			SeenAt:  time.Now(),
		}
		must(0, s.Update(func(tx *Tx) { tx.AddArticle(tx.AddCrawl(fmt.Sprint(want), time.Now()), article) }))
		if got := must(s.Article(article.ID)).GetMatchedSentences(); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
