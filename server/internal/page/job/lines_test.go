package job

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestLinesKeepTheirKindsWhenTextsAreCutOrJoined(t *testing.T) {
	first := &furrowv1.Page{Text: "Share this\nPrices\nOats", LineKinds: "phl"}
	plain := &furrowv1.Page{Text: "Hay is dear."}
	sloppy := &furrowv1.Page{Text: "Rye\nBarley", LineKinds: "é"}
	if got := LineKinds("Prices\nOats\nHay is dear.\nRye", first, plain, sloppy); got != "hlpp" {
		t.Errorf("got %q", got)
	}
	if got := LineKinds(plain.GetText(), plain); got != "" {
		t.Errorf("got %q for paragraphs alone", got)
	}
}
