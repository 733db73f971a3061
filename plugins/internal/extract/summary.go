package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/words"
)

const (
	maxSummary = 600
	// summaryTarget is the length at which no further sentence is added.
	summaryTarget = 200
	// summaryWindow is how much of the text is looked at. News tells its story first.
	summaryWindow = 3000
)

// summary is the publisher's own if it is about this text, and otherwise the text's most telling sentences.
func (p *page) summary(text string) string {
	m := p.meta
	opening := clip(text, summaryWindow)
	for _, own := range []string{
		m.tag("og:description"),
		m.tag("description"),
		m.value(m.article, "description", "@value"),
		m.tag("twitter:description"),
	} {
		own = clip(own, maxSummary)
		if len(own) >= 25 && own != p.headline && (text == "" || isAbout(own, p.headline, p.standfirst(), opening)) {
			return own
		}
	}
	return tellingSentences(p.headline, opening)
}

// standfirst gives all that stands between the headline and a body close below it.
func (p *page) standfirst() string {
	if !p.isNearHeadline() {
		return ""
	}
	return clip(p.text[p.blocks[p.headlineBlock].text.to:p.blocks[p.body[0]].text.from], summaryWindow)
}

// isAbout tells a story's description from the slogan that a site puts on every page.
// It stops at the line that settles it, which is mostly one of the first.
func isAbout(description string, texts ...string) bool {
	missing := tellingWords(description)
	mostMissing := len(missing) * 3 / 5
	for _, text := range texts {
		for line := range strings.SplitSeq(text, "\n") {
			line = strings.ToLower(line)
			missing = slices.DeleteFunc(missing, func(term string) bool { return strings.Contains(line, term) })
			if len(missing) <= mostMissing {
				return true
			}
		}
	}
	return false
}

// countIn counts the terms that a text has.
func countIn(text string, terms []string) (found int) {
	for _, term := range terms {
		if strings.Contains(text, term) {
			found++
		}
	}
	return found
}

// tellingWords gives the starts of a text's longer words, which is stemming enough in any language.
func tellingWords(text string) []string {
	all := wordsOf(text)
	terms := all[:0]
	for _, word := range all {
		if len(word) > 3 && !words.IsStopWord(word) || strings.ContainsFunc(word, isIdeograph) {
			terms = append(terms, word[:min(len(word), 6)])
		}
	}
	return terms
}

// tellingSentences picks those richest in the text's recurring words and the headline's, with a bias to the lead.
func tellingSentences(headline, text string) string {
	type candidate struct {
		words.Sentence
		terms []string
		score float64
	}
	counts := map[string]float64{}
	for _, term := range tellingWords(headline) {
		counts[term] += 2
	}
	var candidates []candidate
	for _, sentence := range words.Sentences(text) {
		if len(sentence.Text) >= 30 && endsLikeSentence(sentence.Text) {
			c := candidate{Sentence: sentence, terms: tellingWords(sentence.Text)}
			for _, term := range c.terms {
				counts[term]++
			}
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return strings.ReplaceAll(clip(text, summaryTarget), "\n", " ")
	}
	for i := range candidates {
		c := &candidates[i]
		for _, term := range c.terms {
			c.score += min(counts[term]-1, 4)
		}
		c.score = (c.score/float64(len(c.terms)+5) + 0.1) * (1 + 1/float64(i+1))
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	taken, size := 1, len(candidates[0].Text)
	for _, next := range candidates[1:min(len(candidates), 3)] {
		if size >= summaryTarget || size+len(next.Text) >= maxSummary {
			break
		}
		size += len(next.Text) + 1
		taken++
	}
	slices.SortFunc(candidates[:taken], func(a, b candidate) int { return a.End - b.End })
	chosen := make([]string, taken)
	for i := range chosen {
		chosen[i] = candidates[i].Text
	}
	return clip(strings.Join(chosen, " "), maxSummary)
}
