package topic

import (
	"slices"
	"testing"
)

func TestADraftKeepsAKeywordWithACommaWhole(t *testing.T) {
	want := []string{"2,4-D", "wheat"}
	given, err := FromKeywords(want)
	if err != nil {
		t.Fatal(err)
	}
	read, err := Parse(given.Draft("", nil, nil))
	if err != nil {
		t.Fatal(err)
	}
	if got := read.Keywords(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
