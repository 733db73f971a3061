package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func stems(a *Analyzer, text, language string) string {
	var all []string
	for _, token := range a.Tokens(text, language) {
		if token.Minor {
			all = append(all, "("+token.Stem+")")
		} else {
			all = append(all, token.Stem)
		}
	}
	return strings.Join(all, " ")
}

// Stored indexes hold these stems, so a change here needs a migration.
func TestStems(t *testing.T) {
	var a Analyzer
	for _, c := range [][3]string{
		{"en", "The farmer's harvests", "farmer harvest"},
		{"en", "CAFÉ Straße ﬁeld har\u00ADvest", "cafe strass field harvest"},
		{"en", "who is the WHO", "who"},
		{"en", "PRICE OF WHEAT", "price wheat"},
		{"en", "ploughing down 12 fibres", "plow (down) (12) fiber"},
		{"en", "wheat\xffrye ... ", "wheat rye"},
		{"de-AT", "Die Not der Kühe wird größer", "not kuh (wird) gross"},
		{"fr", "L'élevage des chevaux", "elevag cheval"},
		{"es", "El estado de las cosechas", "(estad) cosech"},
		{"ru", "Цены на пшеницу", "цен пшениц"},
		{"tr", "IRMAKLAR ırmak", "irmak irmak"},
		{"cs", "Traktory a traktorech", "traktor traktor"},
		{"uk", "корова коровами", "коров коров"},
		{"el", "Αγρότης αγρότες", "αγροτ αγροτ"},
		{"hi", "किसान किसानों", "किसान किसान"},
		{"vi", "bò bó", "bò bó"},
		{"zh", "H5N1病毒，牛", "h5n1 病毒 (毒) 牛"},
		{"ja", "ｺｰﾋｰ豆", "コー ーヒ ヒー ー豆 (豆)"},
		{"th", "ข้าว", "ข้า าว (ว)"},
	} {
		if got := stems(&a, c[1], c[0]); got != c[2] {
			t.Errorf("%s %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestWordsInsideOthers(t *testing.T) {
	var a Analyzer
	for _, c := range []struct{ language, part, inside, outside string }{
		{"de", "Weizen", "Weizenernte Winterweizens Winterweizenernte", "Schweiz Schweizer Weizens"},
		{"de", "Ei", "", "Eisen Polizei"},
		{"de", "Reis", "Wildreis Reisfelder", "Preis Goldpreis Landkreis Reisen"},
		{"de", "Kartoffeln", "Kartoffelernte Frühkartoffel", ""},
		{"de", "Forschung", "Krebsforschung Forschungsprojekt", "Forscher"},
		{"nl", "tarwe", "tarweoogst wintertarwe", ""},
		{"sv", "skörd", "veteskörden", ""},
		{"cs", "traktor", "traktorista", "trakt"},
		{"en", "sport", "", "transport sportswear"},
		{"zh", "牛", "奶牛 牛奶", "羊奶"},
	} {
		part := a.Tokens(c.part, c.language)[0]
		for _, word := range strings.Fields(c.inside + " " + c.outside) {
			want := slices.Contains(strings.Fields(c.inside), word)
			if got := a.Tokens(word, c.language)[0].Contains(part.Form); got != want {
				t.Errorf("%s in %s: got %v", c.part, word, got)
			}
		}
	}
}

func TestTokensAreTheSameFromAnEmptyAGrownAndAnOverflownCache(t *testing.T) {
	var a Analyzer
	for _, filling := range []int{0, 1000, mostSlots} {
		for i := range filling {
			a.Tokens(fmt.Sprint("word", i), "en")
		}
		var got []string
		for _, token := range a.Tokens("The Farmers were ploughing, and the cows ran", "en") {
			got = append(got, fmt.Sprint(token.Stem, "@", token.Start, " ", token.Break))
		}
		if want := "farmer@4 false|plow@17 false|cow@36 true|ran@41 false"; strings.Join(got, "|") != want {
			t.Errorf("after %d words: got %q, want %q", filling, got, want)
		}
	}
}

func TestAnyTextGivesPlainStemsInOrder(t *testing.T) {
	var a Analyzer
	languages := rapid.SampledFrom([]string{"en", "de", "fi", "fr", "ru", "ar", "fa", "hi", "ta", "tr", "cs", "xx"})
	rapid.Check(t, func(t *rapid.T) {
		text, start := rapid.String().Draw(t, "text"), -1
		tokens := a.Tokens(text, languages.Draw(t, "language"))
		for _, token := range tokens {
			isPlain := token.Stem != "" && utf8.ValidString(token.Stem) && !strings.ContainsAny(token.Stem, " \"*^")
			if !isPlain || token.Start <= start || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("%q at %d to %d", token.Stem, token.Start, token.End)
			}
			start = token.Start
			token.Contains(tokens[0].Form)
		}
	})
}
