package learn

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func bagOf(text string) Bag {
	return BagOf(nil, (&analysis.Analyzer{}).Tokens(text, "en"))
}

// textOn makes up a text, a third of whose words belong to one subject.
func textOn(random *rand.Rand, subject int) string {
	var text strings.Builder
	for range 20 {
		fmt.Fprintf(&text, "s%dx%d w%d w%d ", subject, random.IntN(30), random.IntN(300), random.IntN(300))
	}
	return text.String()
}

// crawl has five subjects. Half of the articles on the first have the topic's keywords.
func crawl(random *rand.Rand, articles int) (examples []Example) {
	for i := range articles {
		e := Example{Bag: bagOf(textOn(random, i%5))}
		if i%10 == 0 {
			e.Relevance = 0.9
		}
		examples = append(examples, e)
	}
	return examples
}

func TestAFitFindsArticlesWithoutTheKeywords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	model := Fit(crawl(random, 100), &Topic{})
	for subject := range 5 {
		if got := model.Judge(bagOf(textOn(random, subject)), 0).LogOdds; got > 0 != (subject == 0) {
			t.Errorf("subject %d has log-odds of %.2f", subject, got)
		}
	}
}

func TestNothingIsLearntFromTooLittleOrWhenItIsNotWanted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	if Fit(crawl(random, leastExamples-1), &Topic{}) != nil {
		t.Error("a model from too few articles")
	}
	if Fit(crawl(random, 100), nil) != nil {
		t.Error("a model of a literal topic without marks")
	}
}

// accepted is the share of a sample that its own fit takes.
func accepted(examples []Example, uses ...float64) (share float64) {
	model := Fit(examples, &Topic{Uses: uses})
	for _, e := range examples {
		if model.Judge(e.Bag, e.Relevance).LogOdds > 0 {
			share += 1 / float64(len(examples))
		}
	}
	return share
}

func TestEverydayKeywordsDoNotFloodButATradePaperIsTaken(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	inPassing, inOneSubject, tradePaper := crawl(random, 400), crawl(random, 400), crawl(random, 400)
	for i := range 400 {
		inPassing[i].Relevance = []float64{0, 0, 0.1, 0.3}[random.IntN(4)]
		inOneSubject[i].Relevance = 0
		if i%5 == 0 {
			inOneSubject[i].Relevance = []float64{0, 0, 0.1}[random.IntN(3)]
		}
		tradePaper[i].Relevance = []float64{0, 0.3, 0.9}[random.IntN(3)]
	}
	if a, b := accepted(inPassing), accepted(inOneSubject); a > 0.05 || b > 0.05 {
		t.Errorf("%.2f is taken if all use the keywords in passing, and %.2f if one subject does", a, b)
	}
	if share := accepted(tradePaper); share < 0.8 {
		t.Errorf("%.2f of a trade paper is taken", share)
	}
}

func TestAPaperThatSeldomNamesItsSubjectIsTakenIfItUsesAllTheKeywords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	paper := crawl(random, 400)
	for i := range paper {
		paper[i].Relevance = []float64{0, 0, 0.1, 0.3}[random.IntN(4)]
		if i%5 == 0 { // one of its sections names itself more often
			paper[i].Relevance = []float64{0, 0.1, 0.6}[random.IntN(3)]
		}
	}
	if share := accepted(paper, 3, 4, 5, 2, 1); share < 0.9 {
		t.Errorf("%.2f is taken if it uses all five keywords", share)
	}
	for _, uses := range [][]float64{{9, 5, 1, 0, 0}, {15}, append(make([]float64, 15), 3, 4, 5, 2, 1)} {
		if share := accepted(paper, uses...); share > 0.25 {
			t.Errorf("%.2f is taken if its uses of the keywords are %v", share, uses)
		}
	}
}

func TestAnEarlyFitIsSureOnlyOfWhatHasTheKeywords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	early, late := Fit(crawl(random, 60), &Topic{}), Fit(crawl(random, 400), &Topic{})
	story := bagOf(textOn(random, 0))
	sure := func(m *Model, relevance float64) float64 { return Logistic(m.Judge(story, relevance).LogOdds) }
	if a, b, c := sure(early, 0), sure(early, 0.9), sure(late, 0); a < 0.5 || a > 0.7 || b < 0.8 || c < 0.8 {
		t.Errorf("early it is %.2f sure without the keywords and %.2f with them, and late %.2f without", a, b, c)
	}
}

func TestACrawlThatIsMostlyOnTopicStillRejectsTheRest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var examples []Example
	for range 60 {
		examples = append(examples, Example{Bag: bagOf(textOn(random, 0)), Relevance: 0.9})
	}
	if got := Fit(examples, &Topic{}).Judge(bagOf(textOn(random, 1)), 0).LogOdds; got > 0 {
		t.Errorf("another subject has log-odds of %.2f", got)
	}
}

func TestTheFirstStoryOnASubjectNeedsNoNeighbours(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	examples := crawl(random, 400)
	for i := range examples {
		examples[i].Relevance = 0.1 * float64(random.IntN(20)/19)
	}
	model, story := Fit(examples, &Topic{}), bagOf(textOn(random, 7))
	if full, passing := model.Judge(story, 0.8).LogOdds, model.Judge(story, 0.3).LogOdds; full < 0 || passing > 0 {
		t.Errorf("log-odds of %.2f if it is full of the keywords, and %.2f if not", full, passing)
	}
}

func TestLargestAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var features []feature
		var want, got []float32
		for i, value := range rapid.SliceOf(rapid.IntRange(-3, 9)).Draw(t, "values") {
			features = append(features, feature{int32(i), float32(value)})
			if value > 0 {
				want = append(want, float32(value))
			}
		}
		limit := rapid.IntRange(0, 6).Draw(t, "limit")
		slices.Sort(want)
		slices.Reverse(want)
		for _, f := range largest(features, limit) {
			got = append(got, features[f.Index].Value)
		}
		if !slices.Equal(got, want[:min(len(want), limit)]) {
			t.Fatalf("got %v of %v", got, want)
		}
	})
}

func TestMarksOverruleTheKeywordsOnTextsLikeThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	examples := crawl(random, 100)
	for i := range 40 {
		examples[i].Marked, examples[i].OnTopic = true, i%5 == 1
	}
	model := Fit(examples, nil)
	rejected, wanted := model.Judge(bagOf(textOn(random, 0)), 0.9), model.Judge(bagOf(textOn(random, 1)), 0)
	if rejected.LogOdds > 0 || wanted.LogOdds < 0 {
		t.Errorf("log-odds of %.2f for the rejected subject and %.2f for the wanted one", rejected.LogOdds, wanted.LogOdds)
	}
}

// Topic files that earlier releases trained rely on this sum.
func TestALinearModelWeighsAUnitVectorOfLogCounts(t *testing.T) {
	model := Linear{Bias: -1, Weights: map[uint64]float64{analysis.KeyOf("bee"): 2}}
	bees := 1 + math.Log(2)
	want := -1 + 2*bees/math.Sqrt(bees*bees+1)
	if got := model.LogOdds(bagOf("The bees and a bee in 3 hives")); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCorrectionsSayNothingOfUnknownWords(t *testing.T) {
	model := FitLinear([]Example{{Bag: bagOf("truffle dog"), OnTopic: true}, {Bag: bagOf("maze"), Relevance: 1}}, false)
	truffles, maze, other := model.LogOdds(bagOf("truffles")), model.LogOdds(bagOf("maze")), model.LogOdds(bagOf("rye"))
	if truffles <= 0 || maze >= 0 || other != 0 {
		t.Errorf("got %.2f, %.2f and %.2f", truffles, maze, other)
	}
}

func TestABagCountsEachContentStem(t *testing.T) {
	analyzer := &analysis.Analyzer{}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringMatching(`((the|bees?|w[0-9]{1,3}|小麦) ){0,300}`)
		headline, text := analyzer.Tokens(words.Draw(t, "headline"), "en"), analyzer.Tokens(words.Draw(t, "text"), "en")
		want, got := map[uint64]float32{}, map[uint64]float32{}
		for _, token := range slices.Concat(slices.Repeat(headline, headlineFactor), text) {
			if !token.Minor {
				want[token.Key]++
			}
		}
		for _, stem := range BagOf(headline, text) {
			got[stem.key] = stem.count
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func BenchmarkBagOf(b *testing.B) {
	random, text := rand.New(rand.NewPCG(1, 1)), ""
	for range 12 {
		text += textOn(random, 0)
	}
	tokens := (&analysis.Analyzer{}).Tokens(text, "en")
	for b.Loop() {
		BagOf(nil, tokens)
	}
}
