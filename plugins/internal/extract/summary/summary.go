// Package summary gives a story's summary.
package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk/analysis"
)

const (
	maxSummary = 600
	// summaryTarget is the length at which no further sentence is added.
	summaryTarget = 200
	// summaryWindow is how much of the text is looked at. News tells its story first.
	summaryWindow = 3000
)

// Of is the publisher's own if it is about this text, and otherwise the text's most telling sentences.
func Of(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, text string) string {
	opening := textutil.Clip(text, summaryWindow)
	for _, own := range []string{
		meta.Tag("og:description"),
		meta.Tag("description"),
		meta.Value(meta.Article, "description", "@value"),
		meta.Tag("twitter:description"),
	} {
		own = textutil.Clip(own, maxSummary)
		if len(own) >= 25 && own != story.Headline &&
			(text == "" || isAbout(own, story.Headline, standfirst(doc, story), opening)) {
			return own
		}
	}
	return keySentences(story.Headline, opening)
}

// standfirst gives all that stands between the headline and a body close below it.
func standfirst(doc *outline.Outline, story *body.Story) string {
	if !story.IsNearHeadline() {
		return ""
	}
	between := doc.Text[doc.Blocks[story.HeadlineBlock].Text.To:doc.Blocks[story.Body[0]].Text.From]
	return textutil.Clip(between, summaryWindow)
}

// isAbout tells a story's description from the slogan that a site puts on every page.
// It stops at the line that settles it, which is mostly one of the first.
func isAbout(description string, texts ...string) bool {
	missing := textutil.KeyTerms(description)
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

// keySentences picks those richest in the text's recurring words and the headline's, with a bias to the lead.
func keySentences(headline, text string) string {
	type candidate struct {
		analysis.Sentence
		terms []string
		score float64
	}
	counts := map[string]float64{}
	for _, term := range textutil.KeyTerms(headline) {
		counts[term] += 2
	}
	var candidates []candidate
	for _, sentence := range analysis.Sentences(text) {
		if len(sentence.Text) >= 30 && textutil.EndsLikeSentence(sentence.Text) {
			c := candidate{Sentence: sentence, terms: textutil.KeyTerms(sentence.Text)}
			for _, term := range c.terms {
				counts[term]++
			}
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return strings.ReplaceAll(textutil.Clip(text, summaryTarget), "\n", " ")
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
	return textutil.Clip(strings.Join(chosen, " "), maxSummary)
}
