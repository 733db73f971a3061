package textutil

import (
	"slices"
	"testing"
)

func TestTidyMakesOneLineOfPlainText(t *testing.T) {
	if got, want := Tidy(" Oats &amp; <b>rye</b>\n are\u00ad in "), "Oats & rye are in"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClippingKeepsWordsAndCharactersWhole(t *testing.T) {
	got := []string{Clip("oats and barley", 11), ClipStart("oats and barley", 9), Clip("ééé", 3), ClipStart("ééé", 3)}
	if want := []string{"oats and", "barley", "é", "é"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
