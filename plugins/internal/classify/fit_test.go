package classify

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const subjects = 8

// paper makes up articles. Each subject has words of its own, and "honey" is said in half of those on subject 0.
type paper struct {
	*rand.Rand
	zipf  *rand.Zipf
	words int
}

func newPaper(seed uint64, words int) paper {
	random := rand.New(rand.NewPCG(seed, 1))
	return paper{random, rand.NewZipf(random, 1.05, 20, 50_000), words}
}

func (p paper) article(subject int) sdk.Document {
	var text strings.Builder
	for i := range p.words {
		if i%5 == 0 {
			fmt.Fprintf(&text, "s%dx%d ", subject, p.IntN(60))
		} else {
			fmt.Fprintf(&text, "w%d ", p.zipf.Uint64())
		}
	}
	doc := sdk.Document{Text: text.String(), Language: "en"}
	if subject == 0 && p.IntN(2) == 0 {
		doc.Headline = "Honey"
	} else if p.IntN(30) == 0 {
		doc.Text += "honey"
	}
	return doc
}

// sample has a share of its articles on subject 0.
func (p paper) sample(n int, share float64) (sample []sdk.SampledArticle, onTopic []bool) {
	for i := range n {
		subject := 1 + p.IntN(subjects-1)
		if float64(i) < share*float64(n) {
			subject = 0
		}
		sample, onTopic = append(sample, sdk.SampledArticle{Document: p.article(subject)}), append(onTopic, subject == 0)
	}
	return sample, onTopic
}

func classifierOf(t testing.TB, asked sdk.Topic) *Classifier {
	loaded, err := topic.Load(asked)
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(loaded, &analysis.Analyzer{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func fittedTo(t testing.TB, asked sdk.Topic, sample []sdk.SampledArticle) sdk.Classifier {
	model, err := classifierOf(t, asked).Fit(t.Context(), sample)
	if err != nil {
		t.Fatal(err)
	}
	other := classifierOf(t, asked)
	if model == nil {
		return other
	}
	withModel, err := other.WithModel(model)
	if err != nil {
		t.Fatal(err)
	}
	return withModel
}

func mistakes(t *testing.T, c sdk.Classifier, sample []sdk.SampledArticle, onTopic []bool) (count int) {
	for i, a := range sample {
		verdict, _ := c.Classify(t.Context(), a.Document, sdk.ClassifyOptions{})
		if verdict.Relevant != onTopic[i] {
			count++
		}
	}
	return count
}

func honey() sdk.Topic { return sdk.Topic{Keywords: []string{"honey"}} }

func TestATopicIsLearntWhateverItsShareOfTheCrawl(t *testing.T) {
	for seed, share := range []float64{0.05, 0.2, 0.5, 0.85} {
		p := newPaper(uint64(seed), 150)
		sample, onTopic := p.sample(400, share)
		later, laterOnTopic := p.sample(200, 0.3)
		c := fittedTo(t, honey(), sample)
		if wrong := mistakes(t, c, sample, onTopic) + mistakes(t, c, later, laterOnTopic); wrong > 6 {
			t.Errorf("at a share of %v, %d of 600 are wrong", share, wrong)
		}
	}
}

func TestAnAbsentTopicIsNotMadeUp(t *testing.T) {
	for seed := range uint64(5) {
		sample, onTopic := newPaper(seed, 150).sample(400, 0)
		if wrong := mistakes(t, fittedTo(t, honey(), sample), sample, onTopic); wrong > 0 {
			t.Errorf("seed %d: %d are accepted", seed, wrong)
		}
	}
}

func TestALiteralTopicLearnsFromMarksAlone(t *testing.T) {
	literal := honey()
	literal.Literal = true
	sample, onTopic := newPaper(1, 150).sample(400, 0.2)
	unmarked := mistakes(t, fittedTo(t, literal, sample), sample, onTopic)
	for i := 0; i < len(sample); i += 8 {
		sample[i].Marked, sample[i].Relevant = true, onTopic[i]
	}
	if marked := mistakes(t, fittedTo(t, literal, sample), sample, onTopic); unmarked < 30 || 2*marked > unmarked {
		t.Errorf("%d are wrong without marks, and %d with them", unmarked, marked)
	}
}

func TestARareLanguageIsNotDrowned(t *testing.T) {
	p := newPaper(1, 150)
	sample, onTopic := p.sample(400, 0.3)
	rare, rareOnTopic := p.sample(80, 0.2)
	for i := range rare {
		rare[i].Language, rare[i].Text = "de", strings.NewReplacer("s", "t", "w", "v").Replace(rare[i].Text)
	}
	c := fittedTo(t, honey(), append(sample, rare...))
	if a, b := mistakes(t, c, sample, onTopic), mistakes(t, c, rare, rareOnTopic); a > 4 || b > 2 {
		t.Errorf("%d are wrong in the common language, and %d in the rare one", a, b)
	}
}

func TestAModelOfAnEarlierFormatCountsAsNone(t *testing.T) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(struct {
		Format  int
		Weights []float32
	}{1, []float32{1}}); err != nil {
		t.Fatal(err)
	}
	c, err := classifierOf(t, honey()).WithModel(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if verdict, _ := c.Classify(t.Context(), sdk.Document{Headline: "Honey"}, sdk.ClassifyOptions{}); !verdict.Relevant {
		t.Errorf("got %+v", verdict)
	}
}

func TestAMatchIsNeverLearntAway(t *testing.T) {
	asked := honey()
	asked.Match = "-varroa"
	p := newPaper(1, 150)
	sample, _ := p.sample(200, 0.3)
	doc := p.article(0)
	doc.Text += " varroa"
	sample = append(sample, sdk.SampledArticle{Document: doc, Marked: true, Relevant: true})
	verdict, _ := fittedTo(t, asked, sample).Classify(t.Context(), doc, sdk.ClassifyOptions{})
	if verdict.Relevant || verdict.Explanation != "it fails the match, with: varroa" {
		t.Errorf("got %+v", verdict)
	}
}

func TestFittingIsPureAndADamagedModelIsRefused(t *testing.T) {
	sample, _ := newPaper(1, 150).sample(100, 0.3)
	first, _ := classifierOf(t, honey()).Fit(t.Context(), sample)
	second, _ := classifierOf(t, honey()).Fit(t.Context(), sample)
	if len(first) == 0 || !bytes.Equal(first, second) {
		t.Errorf("models of %d and %d bytes differ", len(first), len(second))
	}
	if _, err := classifierOf(t, honey()).WithModel(first[:len(first)/2]); err == nil {
		t.Error("half a model was taken")
	}
}

func TestMarksOnEmptyOrIdenticalTextsGiveAUsableModel(t *testing.T) {
	for _, text := range []string{"", "honey bee"} {
		for _, n := range []int{1, 30} {
			sample := make([]sdk.SampledArticle, n)
			for i := range sample {
				sample[i] = sdk.SampledArticle{Document: sdk.Document{Text: text}, Marked: i == 0, Relevant: true}
			}
			verdict, _ := fittedTo(t, honey(), sample).Classify(t.Context(), sdk.Document{Text: "honey"}, sdk.ClassifyOptions{})
			if !verdict.Relevant {
				t.Errorf("%d of %q: %+v", n, text, verdict)
			}
		}
	}
}

func TestCorrectionsLeaveTheRestOfATopicAlone(t *testing.T) {
	docs := func(texts ...string) (all []sdk.Document) {
		for _, text := range texts {
			all = append(all, sdk.Document{Text: text})
		}
		return all
	}
	good := docs("Truffle hunters train dogs.", "The truffle season opens in the oak woods.", "Truffle prices climb.")
	bad := docs("The corn maze thrills tourists.", "Tourists queue at a barley maze.", "A maze of wheat for tourists.")
	training, err := classifierOf(t, agrarian).Train(t.Context(), sdk.Examples{Good: good, Bad: bad})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		good[1].Text: true, bad[0].Text: false,
		"Canola and barley yields fell.": true, "Cattle prices climb.": true, "The council opens a library.": false,
	} {
		if got := judge(t, sdk.Topic{File: training.File}, sdk.Document{Text: text}); got.Relevant != want {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

// BenchmarkFit fits 2,000 articles of 500 words, and reports how much memory the process has taken by then.
func BenchmarkFit(b *testing.B) {
	sample, _ := newPaper(1, 500).sample(2000, 0.1)
	for b.Loop() {
		model, err := classifierOf(b, honey()).Fit(b.Context(), sample)
		if len(model) == 0 {
			b.Fatal("no model: ", err)
		}
		b.ReportMetric(float64(len(model))/1e6, "model-MB")
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}

// BenchmarkClassify judges articles of 500 words.
func BenchmarkClassify(b *testing.B) {
	sample, _ := newPaper(1, 500).sample(2000, 0.1)
	both := map[string]sdk.Classifier{"built in": classifierOf(b, agrarian), "learnt": fittedTo(b, honey(), sample)}
	for name, c := range both {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				_, _ = c.Classify(b.Context(), sample[i%len(sample)].Document, sdk.ClassifyOptions{})
			}
		})
	}
}
