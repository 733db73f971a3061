package score

import (
	"testing"

	"github.com/furrow/furrow/plugins/internal/classify"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// listed is a link on a listing that is on topic.
func listed(path, anchor, context string) sdk.Candidate {
	return sdk.Candidate{URL: "http://a.test" + path, Inlinks: 1, InlinkRelevance: 0.9, Sightings: []sdk.Sighting{{
		Anchor: anchor, Context: context, Place: sdk.PlaceContent,
		ParentURL: "http://a.test/energy/", ParentKind: sdk.KindListing, ParentRelevance: 0.9,
	}}}
}

func wantOrder(t *testing.T, s sdk.Scorer, name string, better, worse sdk.Candidate) {
	t.Helper()
	priorities, _ := s.ScoreLinks(t.Context(), []sdk.Candidate{better, worse})
	if priorities[0] <= priorities[1] {
		t.Errorf("%s: got %v", name, priorities)
	}
}

func TestWhichLinkOfAListingGoesFirst(t *testing.T) {
	const byline = "Posted in Artwork, Events and Marketing on Monday"
	for name, pair := range map[string][2]sdk.Candidate{
		"a short anchor on topic over none": {listed("/p/1", "Tidal power", ""), listed("/p/2", "", "")},
		"the topic's tag over another": {
			listed("/tidal-power/", "Tidal power", byline), listed("/art/", "Art", byline),
		},
		"a next page over another order":   {listed("/energy/?page=2", "2", ""), listed("/energy/?sort=old", "2", "")},
		"a plain link over a mistyped one": {listed("/energy/x", "", ""), listed("/energy/https//www.b.test/x", "", "")},
		"Read more by its headline's merits": {
			listed("/1", "More", "Tidal power gains"), listed("/2", "More", "Golf club opens"),
		},
	} {
		wantOrder(t, tidalScorer(t, "focused"), name, pair[0], pair[1])
	}
}

func scorerOf(t *testing.T, asked sdk.Topic) (*Scorer, *topic.Topic) {
	loaded, err := topic.Load(asked)
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(loaded, "focused")
	if err != nil {
		t.Fatal(err)
	}
	return s.(*Scorer), loaded
}

func TestTheWordsOfAMatchGuideLinks(t *testing.T) {
	s, _ := scorerOf(t, sdk.Topic{Builtin: "any", Match: "vaccin* -seal"})
	wantOrder(t, s, "asked for over excluded",
		listed("/1", "Vaccination trials begin", ""), listed("/2", "Seal trials begin", ""))
}

func TestLinksAreReadInTheLanguageOfTheirPage(t *testing.T) {
	s, _ := scorerOf(t, sdk.Topic{Keywords: []string{"Weizen"}})
	_ = s.Learn(t.Context(), []sdk.Outcome{{Candidate: sdk.Candidate{URL: "http://a.test/"}, Language: "de"}})
	wantOrder(t, s, "a compound", listed("/1", "Weizenernte fällt aus", ""), listed("/2", "Bahnfahrt fällt aus", ""))
}

func TestWhatTheClassifierLearntFromMarksRanksLinks(t *testing.T) {
	s, tides := scorerOf(t, sdk.Topic{Keywords: []string{"tidal power"}})
	var sample []sdk.SampledArticle
	for i, text := range []string{"Lagoon turbine plan", "Tennis court plan", "Lagoon turbine test", "Tennis court test"} {
		sample = append(sample, sdk.SampledArticle{Document: sdk.Document{Text: text}, Marked: true, Relevant: i%2 == 0})
	}
	classifier, err := classify.New(tides, &analysis.Analyzer{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := classifier.Fit(t.Context(), sample)
	if err != nil {
		t.Fatal(err)
	}
	s.UseModel(model)
	wantOrder(t, s, "learnt words", listed("/1", "Lagoon turbine opens", ""), listed("/2", "Tennis court opens", ""))
}
