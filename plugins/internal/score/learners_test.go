package score

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

func tidalScorer(t *testing.T, strategy string) *Scorer {
	tides, err := topic.Load(sdk.Topic{Keywords: []string{"tidal power"}})
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(tides, strategy)
	if err != nil {
		t.Fatal(err)
	}
	return s.(*Scorer)
}

// randomLinks are hits mostly if they stand outside the body and name the topic in their context. Their other traits mislead.
func randomLinks(random *rand.Rand, n int) (links []sdk.Candidate, isHit map[string]bool) {
	isHit = map[string]bool{}
	for i := range n {
		sighting, chance := sdk.Sighting{Anchor: "A story of some kind", Place: sdk.PlaceBody, ParentURL: "http://a.test/"}, 0.02
		if random.IntN(2) == 0 {
			sighting.Context = "tidal power"
		}
		if random.IntN(2) == 0 {
			sighting.Place = 0
		}
		if sighting.Context != "" && sighting.Place != sdk.PlaceBody {
			chance = 0.9
		}
		url := fmt.Sprint("http://a.test/", i)
		links = append(links, sdk.Candidate{URL: url, Sightings: []sdk.Sighting{sighting}, Inlinks: 1, InlinkRelevance: random.Float64(), HopsSinceHit: random.IntN(4)})
		isHit[url] = random.Float64() < chance
	}
	return links, isHit
}

// harvest fetches the best of 1000 links 200 times, and counts the hits.
func harvest(s *Scorer, seed uint64, learning bool) (hits int) {
	links, isHit := randomLinks(rand.New(rand.NewPCG(seed, 0)), 1000)
	for range 20 {
		priorities := s.strategy.priorities(links)
		for range 10 {
			best := slices.Index(priorities, slices.Max(priorities))
			outcome := sdk.Outcome{Candidate: links[best], Result: sdk.ResultOffTopic}
			if isHit[links[best].URL] {
				outcome.Result, outcome.Relevance, hits = sdk.ResultHit, 1, hits+1
			}
			if learning {
				s.strategy.learn(outcome)
			}
			links, priorities = slices.Delete(links, best, best+1), slices.Delete(priorities, best, best+1)
		}
	}
	return hits
}

func TestGeneticBeatsItsFirstGenerationLeftUnchanged(t *testing.T) {
	for seed := range uint64(3) {
		evolved, unchanged := harvest(tidalScorer(t, "genetic"), seed, true), harvest(tidalScorer(t, "genetic"), seed, false)
		if evolved <= unchanged {
			t.Errorf("seed %d: %d hits with breeding, and %d without", seed, evolved, unchanged)
		}
	}
}

func TestSavedStateGivesTheSamePriorities(t *testing.T) {
	for _, strategy := range []string{"focused", "naive-bayes", "genetic"} {
		taught, restored := tidalScorer(t, strategy), tidalScorer(t, strategy)
		harvest(taught, 1, true)
		state, err := taught.SaveState(t.Context())
		if err = cmp.Or(err, restored.RestoreState(t.Context(), state)); err != nil {
			t.Fatal(err)
		}
		links, _ := randomLinks(rand.New(rand.NewPCG(2, 0)), 20)
		want := taught.strategy.priorities(links)
		if slices.Equal(tidalScorer(t, strategy).strategy.priorities(links), want) {
			t.Errorf("%s has learnt nothing", strategy)
		}
		if got := restored.strategy.priorities(links); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", strategy, got, want)
		}
	}
}

func TestNaiveBayesLearnsFromEachField(t *testing.T) {
	for field, link := range map[string]func(word string) sdk.Candidate{
		"URL":     func(word string) sdk.Candidate { return sdk.Candidate{URL: "http://a.test/" + word} },
		"anchor":  func(word string) sdk.Candidate { return sdk.Candidate{Sightings: []sdk.Sighting{{Anchor: word}}} },
		"context": func(word string) sdk.Candidate { return sdk.Candidate{Sightings: []sdk.Sighting{{Context: word}}} },
		"parent": func(word string) sdk.Candidate {
			return sdk.Candidate{Sightings: []sdk.Sighting{{ParentHeadline: word}}}
		},
	} {
		s := tidalScorer(t, "naive-bayes").strategy
		for range 5 {
			s.learn(sdk.Outcome{Candidate: link("lagoon"), Result: sdk.ResultHit})
			s.learn(sdk.Outcome{Candidate: link("tennis"), Result: sdk.ResultOffTopic})
		}
		if p := s.priorities([]sdk.Candidate{link("lagoon"), link("unseen"), link("tennis")}); p[0] <= p[1] || p[1] <= p[2] {
			t.Errorf("%s: a good, an unseen and a bad word got %v", field, p)
		}
	}
}

func TestHubScoresAreThePrincipalEigenvector(t *testing.T) {
	// Hub 1 links to two pages, and hub 2 to one of those: the scores stand in the golden ratio. Hub 3 stands apart.
	h := hubs{Edges: []edge{{1, 10}, {1, 11}, {2, 10}, {3, 12}}}
	h.distil()
	for hub, want := range map[uint32]float64{1: 1, 2: 1 / math.Phi, 3: 0} {
		if math.Abs(h.Scores[hub]-want) > 1e-4 {
			t.Errorf("hub %d: got %v, want %v", hub, h.Scores[hub], want)
		}
	}
}
