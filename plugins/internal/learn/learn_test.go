package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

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

func TestAFitFindsArticlesWithoutTheKeywordsAndSurvivesEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	data, err := Fit(crawl(random, 100), nil, true).Encode()
	if err != nil {
		t.Fatal(err)
	}
	model, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for subject := range 5 {
		if got := model.Judge(bagOf(textOn(random, subject)), 0).LogOdds; got > 0 != (subject == 0) {
			t.Errorf("subject %d has log-odds of %.2f", subject, got)
		}
	}
}

func TestNothingIsLearntFromTooLittleOrWhenItIsNotWanted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	if Fit(crawl(random, leastExamples-1), nil, true) != nil {
		t.Error("a model from too few articles")
	}
	if Fit(crawl(random, 100), nil, false) != nil {
		t.Error("a model of a literal topic without marks")
	}
}

func TestMarksOverruleTheKeywordsOnTextsLikeThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	examples := crawl(random, 100)
	for i := range 40 {
		examples[i].Marked, examples[i].OnTopic = true, i%5 == 1
	}
	model := Fit(examples, nil, false)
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
