package classify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/meaning"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// Each of up to maxTranslated terms finds its nearest among a language's commonest words.
	maxTranslated, nearestWords, commonestWords = 100, 20, 4000
	// leastCosine is that of a word that has no weight, once what all words share is taken off their vectors.
	leastCosine = 0.3
	// A keyword that is further from the whole than leastNearness is probably one that the model does not know.
	leastNearness = 0.2
	// foundScale makes up for the fact that even a faithful translation is not quite its term. Keywords are fewer
	// than a sentence's words, and need keywordScale too.
	foundScale, keywordScale = 1.7, 1.6
	// typedSay is how many times as much a typed term counts as a found word, in judging which a language uses.
	typedSay = 5
	// A word that more than this share of the articles have says less, by the root of how many more.
	commonShare = 0.03
	// Of the words that weigh at least leastWeight, maxFound are kept.
	leastWeight, maxFound = 0.05, 300
	// termsInWhole is how many terms stand for the whole topic, after its sentence.
	termsInWhole = 20
)

// word is one of a language's, in its commonest spelling.
type word struct {
	topic.Term
	key      uint64
	articles float64
	vector   *meaning.Vector
	// nearness is to the whole topic, from 0 to 1.
	nearness float64
	// isKeyword is true of one of the topic's terms, which unlike a word of its sentence was meant at its full weight.
	isKeyword bool
}

// openWordModel gives nil if it is not installed, or is turned off.
func openWordModel() *meaning.Model {
	model, _ := meaning.Open()
	return model
}

// translate finds the topic's words in the articles of one language. A word weighs more the nearer it is to one of
// the topic's terms, and to the topic as a whole, which tells the senses of a term apart.
func (c *Classifier) translate(
	ctx context.Context, model *meaning.Model, code string, sample []sdk.SampledArticle,
) ([]topic.Term, error) {
	terms := slices.Concat(c.sentenceWords(), c.translatedTerms())
	if len(terms) == 0 || c.isWrittenOutIn(code) {
		return nil, nil
	}
	words, having := c.commonest(sample)
	ownWords := len(words)
	for _, typed := range c.sentenceWords() { // these count as they stand, if the language has no word of that stem
		key, _ := c.keyOf(typed.Text, code)
		if !typed.IsTranslated() || !slices.ContainsFunc(words, func(w *word) bool { return w.key == key }) {
			words = append(words, &word{Term: topic.Term{Text: typed.Text}, key: key, articles: having[key]})
		}
	}
	whole := &word{Term: topic.Term{Text: c.whole()}}
	all := slices.Concat(words, terms, []*word{whole})
	if err := setVectors(ctx, model, all); err != nil {
		return nil, err
	}
	centre(all, words[:ownWords])
	setNearness(all, terms, whole)

	slices.SortStableFunc(terms, func(a, b *word) int { return cmp.Compare(b.Weight*b.nearness, a.Weight*a.nearness) })
	for _, term := range terms[:min(len(terms), maxTranslated)] {
		lendWeight(term, words)
	}
	return c.keep(words, having, code, len(sample)), nil
}

// isWrittenOutIn is true of a long list of terms in its own language, to which found words would add next to nothing.
func (c *Classifier) isWrittenOutIn(code string) bool {
	return len(c.Terms) > maxTranslated && analysis.Language("", c.About) == code
}

func (c *Classifier) translatedTerms() (words []*word) {
	for _, term := range c.Terms {
		if term.IsTranslated() {
			words = append(words, &word{Term: term, isKeyword: true})
		}
	}
	return words
}

// whole is the topic as one text.
func (c *Classifier) whole() string {
	own := topic.Topic{Terms: c.Terms}
	keywords := own.Keywords()
	return strings.TrimSpace(c.About + " " + strings.Join(keywords[:min(len(keywords), termsInWhole)], ", "))
}

// commonest also says how many articles have each stem.
func (c *Classifier) commonest(sample []sdk.SampledArticle) (words []*word, having map[uint64]float64) {
	type spelling struct {
		key     uint64
		written string
	}
	having, uses, buffer := map[uint64]float64{}, map[spelling]int{}, &analysis.Buffer{}
	for _, sampled := range sample {
		a, seen := c.read(sampled.Document, buffer), map[uint64]bool{}
		for _, token := range slices.Concat(a.Text, a.Headline) {
			if !token.Minor && !token.Shouted && !seen[token.Key] {
				seen[token.Key] = true
				having[token.Key]++
				uses[spelling{token.Key, token.Written}]++
			}
		}
	}
	taken := map[uint64]bool{}
	for _, s := range slices.SortedFunc(maps.Keys(uses), func(a, b spelling) int {
		return cmp.Or(cmp.Compare(having[b.key], having[a.key]), uses[b]-uses[a], cmp.Compare(a.written, b.written))
	}) {
		if !taken[s.key] && len(words) < commonestWords {
			taken[s.key] = true
			words = append(words, &word{Term: topic.Term{Text: s.written}, key: s.key, articles: having[s.key]})
		}
	}
	return words, having
}

func setVectors(ctx context.Context, model *meaning.Model, words []*word) error {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Label()
	}
	vectors, err := model.Vectors(ctx, texts)
	if err != nil {
		return fmt.Errorf("run the word model: %w", err)
	}
	for i, w := range words {
		w.vector = &vectors[i]
	}
	return nil
}

// centre takes the mean of a language's words off each vector. Words that the model hardly knows lie near that mean,
// and would otherwise be near every term.
func centre(all, ofLanguage []*word) {
	const fewWords = 20 // the mean of only a few is mostly their own meaning
	var mean meaning.Vector
	for _, w := range ofLanguage {
		for i, value := range w.vector {
			mean[i] += value / float32(len(ofLanguage)+fewWords)
		}
	}
	for _, w := range all {
		for i := range w.vector {
			w.vector[i] -= mean[i]
		}
		length := float32(math.Sqrt(w.vector.Cosine(w.vector)))
		for i := range w.vector {
			w.vector[i] /= length
		}
	}
}

// setNearness goes by the cube of the cosine, on a scale on which the nearest term has 1.
func setNearness(all, terms []*word, whole *word) {
	nearest := leastCosine
	for _, term := range terms {
		nearest = max(nearest, term.vector.Cosine(whole.vector))
	}
	for _, w := range all {
		share := min(max(w.vector.Cosine(whole.vector)/nearest, 0), 1)
		w.nearness = share * share * share
	}
}

// lendWeight gives the words that are nearest to a term a share of its weight, unless another term has given more.
func lendWeight(term *word, words []*word) {
	cosines := map[*word]float64{}
	var near []*word
	for _, w := range words {
		cosine := term.vector.Cosine(w.vector)
		if cosine > leastCosine && (term.IsTranslated() || w.Text == term.Text) {
			near, cosines[w] = append(near, w), cosine
		}
	}
	slices.SortStableFunc(near, func(a, b *word) int { return cmp.Compare(cosines[b], cosines[a]) })
	for _, w := range near[:min(len(near), nearestWords)] {
		nearness := w.nearness
		if term.isKeyword {
			nearness = keywordScale * min(nearness/max(term.nearness, leastNearness), 1)
		}
		weight := term.Weight * (cosines[w] - leastCosine) / (1 - leastCosine) * nearness
		if weight > w.Weight {
			w.Weight, w.Category, w.FoundFor = weight, term.Category, term.Text
		}
	}
}

// keep gives the words their final weights. They give way to the typed terms as far as the language uses those.
func (c *Classifier) keep(words []*word, having map[uint64]float64, code string, articles int) (kept []topic.Term) {
	typed, ignored := c.keysOf(c.Terms, code), c.keysOf(termsOf(c.Ignore), code)
	words = slices.DeleteFunc(words, func(w *word) bool { return typed[w.key] || ignored[w.key] })
	ofFound, ofTyped := 1.0, 0.0
	for _, w := range words {
		usual := 1 + commonShare*float64(articles)
		w.Weight *= foundScale * math.Sqrt(usual/max(w.articles, usual))
		ofFound += w.Weight * w.articles
	}
	for _, term := range c.Terms {
		if key, isOneWord := c.keyOf(term.Text, code); isOneWord {
			ofTyped += typedSay * term.Weight * having[key]
		}
	}
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, w := range words[:min(len(words), maxFound)] {
		if w.Weight *= ofFound / (ofFound + ofTyped); w.Weight >= leastWeight {
			kept = append(kept, w.Term)
		}
	}
	return kept
}

// keysOf holds the stems of those terms that are single words.
func (c *Classifier) keysOf(terms []topic.Term, code string) map[uint64]bool {
	keys := map[uint64]bool{}
	for _, term := range terms {
		if key, isOneWord := c.keyOf(term.Text, code); isOneWord {
			keys[key] = true
		}
	}
	return keys
}

func (c *Classifier) keyOf(text, code string) (key uint64, isOneWord bool) {
	tokens := analysis.ContentWords(c.analyzer.Tokens(text, code))
	if len(tokens) != 1 {
		return 0, false
	}
	return tokens[0].Key, true
}
