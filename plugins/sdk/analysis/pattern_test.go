package analysis

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// typedCase has texts that must match and texts that must not, parted by bars.
type typedCase struct{ language, typed, yes, no string }

func checkCases(t *testing.T, mode Mode, cases []typedCase) {
	t.Helper()
	var a Analyzer
	for _, c := range cases {
		pattern := a.Pattern(Typed{Text: c.typed, Mode: mode}, c.language)
		for texts, want := range map[string]bool{c.yes: true, c.no: false} {
			for text := range strings.FieldsFuncSeq(texts, func(r rune) bool { return r == '|' }) {
				if pattern.IsIn(a.Tokens(text, c.language)) != want {
					t.Errorf("%s %q in %q: want %v", c.language, c.typed, text, want)
				}
			}
		}
	}
}

func TestAWordMatchesItsInflectionsAndNotItsRelatives(t *testing.T) {
	checkCases(t, Phrase, []typedCase{
		{"en", "organic", "organics|Organic", "organisation|organised|organs|organism"},
		{"en", "university", "universities|the university's", "universal|universe"},
		{"en", "fertiliser", "fertilizers", "fertility|fertile|fertilised"},
		{"en", "export", "exports|exported|exporting", "exporter"},
		{"en", "generate", "generated|generating", "general|generation|generous"},
		{"en", "community", "communities", "communism|communication"},
		{"en", "study", "studies|studied|studying", ""},
		{"en", "control", "controlled|controlling", "controller"},
		{"en", "tax", "taxes|taxed", "taxi|taxation"},
		{"en", "virus", "viruses", ""},
		{"en", "potatoes", "potato", ""},
		{"en", "plough", "plowed|ploughing", ""},
		{"en", "France", "France's", "franc|francs"},
		{"en", "suit", "suits|suited", "suite|suites"},
		{"en", "aid", "aided|aids|FOOD AIDS FARMS", "the AIDS crisis"},
		{"en", "Boeing", "Boeing's", "the BoE"},
		{"en", "prices rise", "price rises|prices rose|prices risen", "Price Rose"},
		{"en", "rose", "roses", "rise"},
		{"en", "mice", "mouse", ""},
		{"en", "calf", "calves", ""},
		{"en", "fisherman", "fishermen", ""},
		{"de", "Forschung", "Forschungen|Krebsforschung|Forschungsprojekt", "Forscher|forschen|Forschergruppe"},
		{"de", "Organ", "Organe|Organspende", "Organisation|organisch|Organismus"},
		{"es", "orgánico", "orgánicas|organico", "órgano|organismo|organización"},
		{"es", "exportar", "exportó|exportaron", "exportación|exportador"},
		{"es", "educacion", "educación", "educar"},
		{"fr", "université", "universités|universite", "univers|universel"},
		{"es", "año", "años", ""},
		{"de", "Autos", "ein Auto", ""},
		{"de", "Mai", "", "Mais"},
		{"pl", "miasto", "w mieście", ""},
		{"fr", "cheval", "chevaux", "cheveux"},
		{"it", "organico", "organici|organiche", "organo|organismo"},
		{"pt", "exportação", "exportações", "exportar|exportador"},
		{"ru", "пшеница", "пшеницы|пшеницей", ""},
		{"pl", "Polska", "w Polsce|Polski|Polską", "Niemcy|polskość"},
		{"pl", "Polsce", "Polska", ""},
		{"pl", "Kraków", "w Krakowie|Krakowa", ""},
		{"pl", "woda", "w wodzie|wody", ""},
		{"pl", "węgiel", "węgla|węglem", ""},
		{"cs", "Praha", "v Praze|Prahy", ""},
		{"cs", "traktor", "traktorech", "traktorista|trakt"},
		{"uk", "Америка", "в Америці|Америки", ""},
		{"uk", "Львів", "у Львові", ""},
		{"uk", "Київ", "у Києві", ""},
		{"hr", "Amerika", "u Americi", ""},
		{"he", "חיטה", "החיטה|ובחיטה|חִיטָה|חיטים", "שחיתות"},
		{"he", "מחיר החיטה", "ומחירי החיטה", ""},
		{"ar", "مصر", "بمصر|لمصر", "مصرف"},
	})
}

func TestWordsInsideOthers(t *testing.T) {
	checkCases(t, Phrase, []typedCase{
		{"de", "Weizen", "Weizenernte|Winterweizens|Winterweizenernte", "Schweiz|Schweizer"},
		{"de", "Ei", "ein Ei", "Eisen|Polizei"},
		{"de", "Reis", "Wildreis|Reisfelder", "Preis|Goldpreis|Landkreis"},
		{"de", "Kartoffeln", "Kartoffelernte|Frühkartoffel", ""},
		{"nl", "tarwe", "tarweoogst|wintertarwe", ""},
		{"sv", "skörd", "veteskörden", ""},
		{"en", "sport", "", "transport|sportswear"},
		{"zh", "牛", "奶牛|牛奶", "羊奶"},
		{"zh", "小麦 收割", "今年小麦收割了", "小麦和收割"},
		{"th", "ข้าว", "ราคาข้าวสูง", "ข่าว"},
	})
}

func TestNothingTypedIsDropped(t *testing.T) {
	checkCases(t, Keyword, []typedCase{
		{"en", "Formula 1", "formula 1 cars|Formula1", "baby formula|formula. 1 in 5|formula 1.5 times|formula 1,000"},
		{"en", "Boeing 737", "Boeing 737s|Boeing 737-800", "Boeing 787"},
		{"en", "vitamin A", "Vitamin A|VITAMIN A HELPS", "vitamin C|a vitamin a day"},
		{"en", "AT&T", "AT&T's|AT & T", "at T|AT"},
		{"en", "M&S", "M&S pays|M&S's", "M S|M and S|H&M"},
		{"en", "Marks & Spencer", "Marks and Spencer|Marks&Spencer", "marks Spencer"},
		{"en", "foot and mouth", "foot-and-mouth|foot & mouth", "foot or mouth"},
		{"en", "C++", "in C++.|c++", "vitamin C|C#|C+"},
		{"en", "C#", "C#", "C++|C"},
		{"en", "Disney+", "Disney+ raises", "Disney raises"},
		{"en", "OPEC", "OPEC+", ""},
		{"en", "price of wheat", "prices of wheat", "price for wheat|price wheat"},
		{"en", "The Who", "by the Who", "the who and the why"},
		{"en", "1,000", "1000", "1|100"},
		{"en", "10%", "up 10 %|up 10 percent", "up 10 points"},
		{"en", "$100", "at $100", "at £100|100 dogs"},
		{"en", "E coli", "E. coli", ""},
	})
}

func TestAWordInCapitalsIsAName(t *testing.T) {
	checkCases(t, Keyword, []typedCase{
		{"en", "CAP", "the CAP|CAPs|FARMS AWAIT CAP CASH", "a cap|Cap on fares|CAPS LOCK ON"},
		{"en", "CAN", "the CAN final", "can|cane|SUGAR CANE UP"},
		{"it", "CAN", "la CAN", "il cane"},
		{"en", "WHO", "WHO warns of flu", "Who knows|THE MAN WHO KNEW"},
		{"zh", "WHO", "WHO 发布了新的警告", ""},
		{"en", "NATO", "Nato leaders", "nato"},
		{"en", "NGO", "two NGOs", ""},
		{"en", "MPs", "an MP", ""},
		{"en", "nato", "NATO|Nato", ""},
		{"en", "wheat price", "WHEAT PRICES FALL", ""},
		{"en", "X-ray", "an x-ray", ""},
		{"en", "Not", "said Not", "not|Not again"},
		{"de", "war", "Gears of War", "Es war kalt|War es kalt"},
		{"en", "=Elders", "Elders buys|ELDERS BUYS RIVAL", "elders|Elder"},
		{"en", "=planting", "Planting", "plant|plantings"},
		{"en", "=co-op", "Co-op", "coop|co-ops"},
	})
}

func TestOneWordInSeveralSpellings(t *testing.T) {
	checkCases(t, Phrase, []typedCase{
		{"en", "UK wheat", "U.K. wheat|U.K wheat", ""},
		{"en", "U.S.", "the US|U.S.-China", "tell us"},
		{"en", "cyberattack", "Cyber-attacks|cyber attack", "cyber. Attack"},
		{"en", "cyber-attack", "cyberattacks|cyber attack", ""},
		{"en", "email", "e-mails", ""},
		{"en", "therapist", "", "the rapist"},
		{"en", "Goodyear", "", "a good year"},
		{"en", "COP30", "COP 30|Cop30|COP-30|Cop 30", "COP 29|cop 30|COP300"},
		{"en", "COP 30", "COP30|Cop30", "COP29"},
		{"en", "Covid-19", "COVID19|covid 19", ""},
		{"en", "Orsted", "Ørsted", ""},
		{"en", "Ørsted", "Orsted|Oersted", ""},
		{"en", "Djokovic", "Đoković", ""},
		{"en", "Lodz", "Łódź", ""},
		{"en", "Maersk", "Mærsk", ""},
		{"de", "Müller", "Mueller|Muellers|Muller", ""},
		{"en", "Mueller", "Müller", ""},
		{"en", "poet", "", "pot"},
		{"ru", "свёкла", "свекла|свеклы", ""},
		{"ru", "свекла", "свёклу", ""},
		{"uk", "м'ясо", "м\u02BCясо|м’яса", ""},
		{"en", "O'Brien", "O’Brien|O\u02BCBrien|OBrien", ""},
		{"en", "McDonald's", "McDonald’s|McDonalds", ""},
	})
}

func TestRankingTakesRelativesAndALabelNoInflections(t *testing.T) {
	checkCases(t, Ranking, []typedCase{{"en", "the organic 1", "organisation", "farm"}})
	checkCases(t, Label, []typedCase{{"en", "william", "William Hill", "Jo Williams"}})
}

func TestWhateverIsTypedFindsItself(t *testing.T) {
	var a Analyzer
	languages := rapid.SampledFrom([]string{"en", "de", "fr", "pl", "uk", "he", "ar", "tr"})
	parts := rapid.SampledFrom(strings.Split("a|A|U.|K.|the|CAP|s| | |-|'|&|+|#|1|,|.|=|é|İ|ё|麦|ח|farm|ing", "|"))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.OneOf(parts, parts, parts, rapid.String())).Draw(t, "text"), "")
		language := languages.Draw(t, "language")
		tokens := a.Tokens(text, language)
		if len(tokens) > 0 && a.Pattern(Typed{Text: text, Mode: Pasted}, language).LengthAt(tokens) == 0 {
			t.Fatal("it is not found")
		}
	})
}

func TestAStandfirstCountsOnce(t *testing.T) {
	const text = "The mill has closed. Its buyers are left without flour."
	for summary, want := range map[string]string{
		"": text, "The mill has closed. Its buyers…": text, "A blow to Thornby.": "A blow to Thornby.\n" + text,
	} {
		if got := WithStandfirst(summary, text); got != want {
			t.Errorf("%q: got %q", summary, got)
		}
	}
}
