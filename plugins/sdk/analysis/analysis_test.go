package analysis

import (
	"fmt"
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

// Stored indexes hold these stems, so a change here needs a new search.Version.
func TestStems(t *testing.T) {
	var a Analyzer
	for _, c := range [][3]string{
		{"en", "The farmer's harvests", "(the) farmer harvest"},
		{"en", "CAFÉ Straße ﬁeld har\u00ADvest", "cafe strass field harvest"},
		{"en", "who is the WHO", "(who) (is) (the) who"},
		{"en", "PRICE OF WHEAT", "price (of) wheat"},
		{"en", "ploughing down 12 fibres", "plow (down) (12) fiber"},
		{"en", "wheat\xffrye ... ", "wheat rye"},
		{"en", "U.K. MPs, M&S and C++ at 1,000.5 or 1,000", "uk mp (m) (&) (s) (and) c++ (at) (1.000.5) (or) (1000)"},
		{"de-AT", "Die Not der Kühe wird größer", "(die) not (der) kuh (wird) gross"},
		{"fr", "L'élevage des chevaux", "(l) elevag (de) cheval"},
		{"es", "El estado de las cosechas", "(el) (estad) (de) (las) cosech"},
		{"ru", "Цены на пшеницу", "цен (на) пшениц"},
		{"tr", "IRMAKLAR ırmak", "irmak irmak"},
		{"cs", "Traktory a traktorech", "traktor (a) traktor"},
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

func TestTokensAreTheSameFromAnEmptyAGrownAndAnOverflownCache(t *testing.T) {
	var a Analyzer
	for _, filling := range []int{0, 1000, mostSlots} {
		for i := range filling {
			a.Tokens(fmt.Sprint("word", i), "en")
		}
		var got []string
		for _, token := range ContentWords(a.Tokens("The Farmers were ploughing, and the cows ran", "en")) {
			got = append(got, fmt.Sprint(token.Stem, "@", token.Start, " ", token.Break))
		}
		if want := "farmer@4 true|plow@17 false|cow@36 true|ran@41 false"; strings.Join(got, "|") != want {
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
			token.contains(tokens[0].Form)
		}
	})
}
