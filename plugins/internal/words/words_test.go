package words

import (
	"fmt"
	"strings"
	"testing"
)

func TestTokensAreTheSameFromAnEmptyAGrownAndAnOverflownCache(t *testing.T) {
	var a Analyzer
	for _, filling := range []int{0, 1000, mostSlots} {
		for i := range filling {
			a.Tokens(fmt.Sprint("word", i))
		}
		var got []string
		for _, token := range a.Tokens("The Farmers were ploughing, and 12 of the cows ran") {
			got = append(got, fmt.Sprint(token.Stem, "@", token.Start, " ", token.Break))
		}
		if want := "farmer@4 false|plow@17 false|cow@42 true|ran@47 false"; strings.Join(got, "|") != want {
			t.Errorf("after %d words: got %q, want %q", filling, got, want)
		}
	}
}
