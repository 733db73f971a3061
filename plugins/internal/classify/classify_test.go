package classify

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

// TestMain keeps an installed word model from the tests that do not ask for it.
func TestMain(m *testing.M) {
	_ = os.Setenv(modelfiles.Env, "off")
	m.Run()
}

func judge(t *testing.T, asked sdk.Topic, doc sdk.Document) sdk.Verdict {
	verdict, _ := classifierOf(t, asked).Classify(t.Context(), doc, sdk.ClassifyOptions{ProcessedText: true})
	return verdict
}

var agrarian = sdk.Topic{Builtin: "agrarian"}

func TestAgrarianCategories(t *testing.T) {
	for text, want := range map[string]string{
		"Canola and barley yields fell in the dry season.":                        "Agriculture",
		"Bird flu has reached two more poultry sheds, and hens are being culled.": "Livestock",
		"Ministers promised farmers a new subsidy scheme.":                        "Agriculture",
		"Drought assistance is extended as irrigators face water buybacks.":       "Agriculture",
		"Shearers are scarce, and the wool market is up at this week's sales.":    "Livestock",
		"Seasonal workers and fruit pickers wait for their H-2A visas.":           "Agriculture",
		"Fossils show how prehistoric rice spread, archaeologists say.":           "",
		"The server farm buys its power from wind farms.":                         "",
		"A bull market has made the broker a cash cow.":                           "",
		"Male fertility is falling, and fertility clinics are full.":              "",
		"Drought and frost closed the rural road.":                                "",
		"Recipe: stir a teaspoon of sugar into the milk, and heat the oven.":      "",
		"Wheat Holdings Inc said shareholders approved the merger.":               "",
	} {
		if got := judge(t, agrarian, sdk.Document{Text: text}); got.Category != want || got.Relevant != (want != "") {
			t.Errorf("%q: %+v, want %q", text, got, want)
		}
	}
}

func TestEveryCoreTermIsKnown(t *testing.T) {
	for term := range strings.SplitSeq("agriculture, farming, crop production, livestock farming, harvesting, rural economy, soil management, agronomy, "+
		"precision farming, sustainable agriculture, crop yields, livestock management, irrigation systems, pest control, fertilizer application, "+
		"tractor technology, agricultural machinery, seed varieties, agribusiness, agronomic, farms, cultivation, cattle, dairy farming, "+
		"animal husbandry, ranching, small-scale farming, organic farming, greenhouse production, food security", ", ") {
		if got := judge(t, agrarian, sdk.Document{Headline: term}); !got.Relevant || len(got.MatchedTerms) != 1 {
			t.Errorf("%s: %+v", term, got)
		}
	}
}

func TestHeadlineCountsForMore(t *testing.T) {
	filler := strings.Repeat("The committee met again on Tuesday. ", 30)
	inHeadline, inText := judge(t, agrarian, sdk.Document{Headline: "Wheat", Text: filler}), judge(t, agrarian, sdk.Document{Text: filler + "Wheat."})
	if !inHeadline.Relevant || inText.Relevant {
		t.Errorf("in the headline %.2f, in the text %.2f", inHeadline.Relevance, inText.Relevance)
	}
}

func TestMatchedSentencesAreTheBestFiveInOrder(t *testing.T) {
	got := judge(t, agrarian, sdk.Document{Text: "It rained. The barn is red. Mr. Lee sold U.S. wheat. Oats fell 1.5 pct.\nCattle rose\nCorn and corn. Barley is up!"})
	if want := []string{"Mr. Lee sold U.S. wheat.", "Oats fell 1.5 pct.", "Cattle rose", "Corn and corn.", "Barley is up!"}; !slices.Equal(got.MatchedSentences, want) {
		t.Errorf("got %q", got.MatchedSentences)
	}
	if want := "rained barn red mr lee sold u wheat oats fell pct cattle rose corn corn barley"; got.ProcessedText != want {
		t.Errorf("processed text = %q", got.ProcessedText)
	}
}

func TestTopicsCanExcludeTermsAndLanguages(t *testing.T) {
	solar := sdk.Topic{File: "terms: [solar]\nexclude: [eclipse]\nlanguages: [en]"}
	for doc, want := range map[sdk.Document]bool{
		{Headline: "Solar power", Language: "en"}:                     true,
		{Headline: "Solar power", Text: "An eclipse dims it."}:        true,
		{Headline: "Solar eclipses"}:                                  false,
		{Headline: "Solar show", Text: "An eclipse. A total eclipse"}: false,
		{Headline: "Solar", Language: "de"}:                           false,
	} {
		if got := judge(t, solar, doc); got.Relevant != want {
			t.Errorf("%+v: %+v", doc, got)
		}
	}
}

func TestAlsoDeliversWhateverMatches(t *testing.T) {
	file := sdk.Topic{File: "terms: [wheat]\nexclude: [recipe]\nmatch: -rye\nalso: [=Thornby, 'tag:ports']"}
	for doc, want := range map[sdk.Document]bool{
		{Headline: "Wheat is up"}:                       true,
		{Headline: "A rye recipe", Text: "By Thornby."}: true,
		{Text: "It is sold.", Summary: "Thornby buys."}: true,
		{Headline: "A strike", Tags: "Labour\nPorts"}:   true,
		{Headline: "A strike at the ports"}:             false,
	} {
		if got := judge(t, file, doc); got.Relevant != want {
			t.Errorf("%+v: %+v", doc, got)
		}
	}
	got := judge(t, sdk.Topic{Builtin: "agrarian", Also: "Thornby"}, sdk.Document{Text: "It rained. Thornby has a chair."})
	if got.Relevance != 1 || !slices.Equal(got.MatchedSentences, []string{"Thornby has a chair."}) ||
		got.Explanation != "it matches what is also wanted, with: Thornby" {
		t.Errorf("got %+v", got)
	}
}

func TestKeywordsAreFoundInEverySpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"cyberattack", "en", "Cyber-attack"}, {"email", "en", "An e-mail"}, {"COP30", "en", "At COP 30"}, {"5G", "en", "5 G"},
		{"wind farm", "en", "Windfarms"}, {"educacion", "es", "La educación"}, {"Polska", "pl", "W Polsce"},
		{"mps", "en", "MPs vote"}, {"牛", "zh", "奶牛"}, {"חיטה", "he", "מחיר החיטה"}, {"Weizen", "de", "Weizenernte"},
	} {
		if got := judge(t, sdk.Topic{Keywords: c[:1]}, sdk.Document{Language: c[1], Headline: c[2]}); !got.Relevant {
			t.Errorf("%q: %+v", c, got)
		}
	}
}

func TestAnyAcceptsEverything(t *testing.T) {
	if got := judge(t, sdk.Topic{Builtin: "any"}, sdk.Document{}); !got.Relevant || got.Relevance != 1 {
		t.Errorf("got %+v", got)
	}
}
