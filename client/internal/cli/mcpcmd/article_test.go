package mcpcmd

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestTheSmallPartsOfAnyTextMakeItWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.StringOf(rapid.SampledFrom([]rune("a é麦🌾\n"))).Draw(t, "words"), 1000)
		article := &furrowv1.Article{Headline: text, Text: text}
		var whole strings.Builder
		for offset, more := 0, true; more; more = offset > 0 {
			p, err := partOf(article, uint(offset))
			if err != nil {
				t.Fatal(err)
			}
			if !utf8.ValidString(p.Text) || !utf8.ValidString(p.Headline) || len(p.Text+p.Headline) > 6500 {
				t.Fatalf("at %d: %+v", offset, p)
			}
			whole.WriteString(p.Text)
			offset = p.NextOffset
		}
		if whole.String() != text {
			t.Errorf("got %d bytes of %d", whole.Len(), len(text))
		}
	})
}
