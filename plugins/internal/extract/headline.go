package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/topic"
)

const (
	maxHeadlineBytes = 400
	// maxHeadings bounds the headings that are held against the titles.
	maxHeadings = 60
)

var titleSeparator = regexp.MustCompile(` (?:[-|–—·•»:/]|::) |\s?[|｜]\s?`)

// findHeadline takes the heading that agrees best with the titles in the metadata, or else the best of those.
func (p *page) findHeadline() {
	m := p.meta
	var titles []string
	var titleWords [][]string
	for _, title := range []string{m.tag("og:title"), m.value(m.article, "headline", "@value"), m.tag("twitter:title"), p.title} {
		if title = p.withoutSiteName(clip(title, maxHeadlineBytes)); title != "" && !slices.Contains(titles, title) {
			titles, titleWords = append(titles, title), append(titleWords, wordsOf(title))
		}
	}
	p.headlineBlock = -1
	best, headings := 0.0, 0
	for i := range p.blocks {
		b := &p.blocks[i]
		isH1 := b.kind == heading && p.inside(b.holder, atom.H1)
		if b.text.size() > maxHeadlineBytes || !isH1 && !p.mayBeTitle(i, titles, headings) {
			continue
		}
		if headings++; headings > 2*maxHeadings {
			break
		}
		words, score := wordsOf(p.blockText(i)), 0.0
		for _, title := range titleWords {
			score = max(score, likeness(words, title))
		}
		switch {
		case isH1 && !p.isSiteName(p.blockText(i)) && (b.linked == 0 || score > 0.5):
			score += 0.6 + 0.01*float64(min(len(words), 6))
		case score < 0.7:
			continue
		case b.kind != heading || b.linked > 0:
			score -= 0.15
		}
		if score > best {
			best, p.headlineBlock = score, i
		}
	}
	if p.headline = cmp.Or(titles...); p.headlineBlock >= 0 {
		p.headline = p.withoutKicker(p.headlineBlock, titleWords)
	}
	p.headline = cmp.Or(p.chosen.headline, p.headline)
}

// mayBeTitle picks out cheaply the lesser headings, and the lines that are a title word for word.
func (p *page) mayBeTitle(i int, titles []string, headings int) bool {
	return p.blocks[i].kind == heading && headings < maxHeadings || slices.Contains(titles, p.blockText(i))
}

// inside reports whether an element has the tag, or lies just under one that has.
func (p *page) inside(element int, tag atom.Atom) bool {
	for range 3 {
		if p.tag(element) == tag {
			return true
		}
		element = p.elements[element].parent
	}
	return false
}

// withoutKicker gives a heading's text, or just one of its parts if the titles agree better with that.
func (p *page) withoutKicker(block int, titles [][]string) string {
	agreement := func(text string) (best float64) {
		words := wordsOf(text)
		for _, title := range titles {
			best = max(best, likeness(words, title))
		}
		return best
	}
	headline, b := p.blockText(block), &p.blocks[block]
	best := agreement(headline)
	for i := b.holder + 1; i < len(p.elements) && p.elements[i].text.from < b.text.to && i < b.holder+20; i++ {
		if part := p.elementText(i, maxHeadlineBytes); p.tag(i) == atom.Span && agreement(part) > max(best, 0.9) {
			headline, best = part, agreement(part)
		}
	}
	return headline
}

// withoutSiteName drops the parts at either end of a title that name the site or its section.
func (p *page) withoutSiteName(title string) string {
	for {
		cuts := titleSeparator.FindAllStringIndex(title, -1)
		if len(cuts) == 0 {
			if p.isSiteName(title) && title != p.title {
				return ""
			}
			return title
		}
		first, last := cuts[0], cuts[len(cuts)-1]
		head, tail := title[:first[0]], title[last[1]:]
		// A bar never stands inside a headline, while a dash may.
		isLabel := func(part string, cut []int) bool {
			return p.isSiteName(part) || strings.ContainsAny(title[cut[0]:cut[1]], "|｜»") && 2*len(part) < len(title)
		}
		switch {
		case isLabel(tail, last):
			title = title[:last[0]]
		case isLabel(head, first):
			title = title[first[1]:]
		case title == p.title && len(strings.Fields(tail)) <= 3 && last[0] > 2*len(tail) && tail == strings.Title(tail): //nolint:staticcheck // only a test for capitals
			title = title[:last[0]]
		default:
			return title
		}
	}
}

func (p *page) isSiteName(text string) bool {
	if len(text) > 60 {
		return false
	}
	name := strings.Join(wordsOf(text), "")
	host := strings.Join(wordsOf(topic.Hostname(p.url)), "")
	site := strings.Join(wordsOf(p.meta.siteName()), "")
	bare := strings.TrimPrefix(name, "the")
	return name != "" && (name == site || len(bare) > 2 && (strings.HasPrefix(host, bare) || strings.HasPrefix(host, name) || bare == strings.TrimPrefix(site, "the")))
}
