package classify

import (
	"cmp"
	"math"
	"slices"

	"github.com/furrow/furrow/plugins/internal/learn"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	// A term in the headline, or in the lead where news says what it is about, counts as this many in the rest.
	headlineFactor = 4
	leadFactor     = 2
	leadBytes      = 250
	// A term's repeats add less and less, so that one word in a name does not make a topic.
	repeatPower = 0.8
	// Evidence must grow with a text's length, but slower, as long texts wander. A short one counts as if padded.
	lengthPower   = 0.7
	lengthPadding = 30
	// evenDensity is the density at which relevance is one half.
	evenDensity = 0.19
)

// evidence is what one term's occurrences add up to.
type evidence struct {
	*topic.Term
	index  int
	amount float64
	// isTranslated is true of a word that the word model has found or weighed.
	isTranslated bool
}

// vocabulary is a list of terms, ready for matching.
type vocabulary struct {
	terms   []topic.Term
	matcher *topic.Matcher
}

func newVocabulary(analyzer *analysis.Analyzer, terms []topic.Term, ignore ...string) *vocabulary {
	return &vocabulary{terms: terms, matcher: topic.NewMatcher(analyzer, analysis.Keyword, terms, ignore)}
}

func termsOf(texts []string) (terms []topic.Term) {
	for _, text := range texts {
		terms = append(terms, topic.Term{Text: text})
	}
	return terms
}

// findings are the terms of a vocabulary in one article.
type findings struct {
	terms    []topic.Term
	inText   []topic.Match
	evidence []evidence
}

func (v *vocabulary) find(headline, text []analysis.Token) findings {
	inText := v.matcher.Find(text)
	return findings{terms: v.terms, inText: inText, evidence: weigh(v.terms, v.matcher.Find(headline), inText)}
}

// find looks for the topic's own terms and for their translations. The own ones choose the sentences, if any occur.
func (c *Classifier) find(translated *vocabulary, headline, text []analysis.Token) findings {
	found, more := c.own.find(headline, text), translated.find(headline, text)
	if len(found.inText) == 0 {
		found.terms, found.inText = more.terms, more.inText
	}
	for _, e := range more.evidence {
		e.isTranslated = true
		found.evidence = append(found.evidence, e)
	}
	slices.SortStableFunc(found.evidence, func(a, b evidence) int { return cmp.Compare(b.amount, a.amount) })
	return found
}

// weigh gives the evidence of each term that occurs, the weightiest first.
func weigh(terms []topic.Term, inHeadline, inText []topic.Match) (found []evidence) {
	places := map[int]int{}
	add := func(match topic.Match, factor float64) {
		i, isKnown := places[match.Term]
		if !isKnown {
			i, found = len(found), append(found, evidence{Term: &terms[match.Term], index: match.Term})
			places[match.Term] = i
		}
		found[i].amount += factor * match.Share
	}
	for _, match := range inHeadline {
		add(match, headlineFactor)
	}
	for _, match := range inText {
		if match.Start < leadBytes {
			add(match, leadFactor)
		} else {
			add(match, 1)
		}
	}
	for i, e := range found {
		found[i].amount = e.Weight * math.Pow(e.amount, repeatPower)
	}
	slices.SortFunc(found, func(a, b evidence) int { return cmp.Or(cmp.Compare(b.amount, a.amount), a.index-b.index) })
	return found
}

// ByWords says how sure the topic's words alone make a text in some language, and how many of them occur.
func (c *Classifier) ByWords(code string, headline, text []analysis.Token) (relevance float64, terms int) {
	translated, _ := c.in(code)
	found := c.find(translated, headline, text).evidence
	return c.relevance(found, c.against.find(headline, text).evidence, headline, text), len(found)
}

// relevance is by the topic as it is written: by its terms or its model, and then its corrections.
func (c *Classifier) relevance(found, doubts []evidence, headline, text []analysis.Token) float64 {
	var bag learn.Bag
	if c.Model != nil || c.Corrections != nil {
		bag = learn.BagOf(headline, text)
	}
	relevance := 1.0
	switch {
	case c.Everything:
	case c.Model != nil:
		relevance = learn.Logistic(c.trained.LogOdds(bag))
	default:
		relevance = c.byDensity(found, doubts, text)
	}
	if c.Corrections == nil {
		return relevance
	}
	corrected := learn.LogOdds(withThreshold(relevance, c.Threshold)) + c.corrections.LogOdds(bag)
	return withThreshold(learn.Logistic(corrected), 1-c.Threshold)
}

func (c *Classifier) byDensity(found, doubts []evidence, text []analysis.Token) float64 {
	var firm, supporting, doubt float64
	for _, e := range found {
		if e.Weight > 1 || e.isTranslated || !c.hasFirmTerms {
			firm += e.amount
		} else {
			supporting += e.amount
		}
	}
	for _, e := range doubts {
		doubt += e.amount
	}
	// Weak terms back a story up, but cannot make one.
	return relevanceOf(firm+min(supporting, firm+1)-doubt, analysis.Length(text))
}

// relevanceOf takes an amount of evidence, and the length of the text that has it.
func relevanceOf(amount, length float64) float64 {
	density := max(amount, 0) / math.Pow(length+lengthPadding, lengthPower)
	return density * density / (density*density + evenDensity*evenDensity)
}

// withThreshold rescales a relevance so that a threshold becomes one half. One less the threshold undoes that.
func withThreshold(relevance, threshold float64) float64 {
	threshold = min(max(threshold, 0.01), 0.99)
	above, below := relevance*(1-threshold), (1-relevance)*threshold
	return above / (above + below)
}
