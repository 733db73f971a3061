package extract

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/sdk"
)

// maxTimeTries bounds the time elements that are read.
const maxTimeTries = 10

var (
	updateLabel   = regexp.MustCompile(`(?i)updated|modified|aktualisiert|mis à jour|modifié|actualizado|aggiornato|atualizado|bijgewerkt`)
	originalLabel = regexp.MustCompile(`(?i)posted|published|veröffentlicht|publié|publicado|pubblicato|gepubliceerd`)
)

// fillDates takes each date from the most reliable source that has it: JSON-LD,
// meta tags, time elements, the visible text, and last the URL.
func (p *page) fillDates(out *sdk.Page, _ sdk.Source) {
	m := p.meta
	published := p.firstDate(p.chosen.date, m.value(m.article, "datePublished", "@value"),
		m.tag("article:published_time"), m.tag("datepublished"), m.value(m.webPage, "datePublished", "@value"), m.value(m.article, "dateCreated", "@value"),
		m.tag("og:published_time", "og:article:published_time", "article:published", "published_time", "parsely-pub-date", "sailthru.date", "pubdate",
			"publishdate", "publish-date", "publish_date", "publication_date", "citation_publication_date", "dcterms.issued", "dc.date.issued",
			"dcterms.created", "dcterms.date", "dc.date", "date"))
	modified := p.firstDate(m.value(m.article, "dateModified", "@value"), m.tag("article:modified_time"), m.tag("datemodified", "og:updated_time", "dcterms.modified"))
	if published.IsZero() {
		shown, changed := p.shownDates()
		published, modified = shown, cmp.Or(modified, changed)
	}
	if published.IsZero() {
		published = dates.InURL(p.url)
		out.DatedByURL = !published.IsZero()
	}
	out.Published, out.PublishedTimeKnown = published.Time, published.HasTime
	if modified.Time.After(published.Time) {
		out.Modified = modified.Time
	}
}

func (p *page) firstDate(texts ...string) dates.Date {
	for _, text := range texts {
		if text == "" {
			continue
		}
		if date := dates.Parse(text, p.locale); !date.IsZero() {
			return date
		}
	}
	return dates.Date{}
}

// shownDates reads the time elements near the story, and then the short lines around its start and end.
func (p *page) shownDates() (published, modified dates.Date) {
	near, tries := p.nearStory(), 0
	for _, i := range p.times {
		e := &p.elements[i]
		if !near.contains(e.text.from) || p.isBesideStory(i) {
			continue
		}
		if tries++; tries > maxTimeTries {
			break
		}
		label := p.text[max(e.text.from-16, 0):e.text.from] + attr(e.node, "itemprop")
		if !strings.Contains(e.class, "published") {
			label += e.class
		}
		if date := p.firstDate(attr(e.node, "datetime"), p.elementText(i, 100)); updateLabel.MatchString(label) {
			modified = cmp.Or(modified, date)
		} else {
			published = cmp.Or(published, date)
		}
	}
	for _, i := range p.linesAroundStory() {
		text := p.blockText(i)
		if len(text) > maxCredit || len(text) > 60 && endsLikeSentence(text) && !speaksOfPosting(text) || p.isBesideStory(p.blocks[i].owner) {
			continue
		}
		original, update := cutUpdate(text)
		if modified = cmp.Or(modified, p.firstDate(update)); published.IsZero() {
			published = p.firstDate(original)
		}
	}
	return published, modified
}

// cutUpdate parts what a line says of publishing from what it says of a later change.
func cutUpdate(line string) (original, update string) {
	at := updateLabel.FindStringIndex(line)
	if at == nil {
		return line, ""
	}
	original, update = line[:at[0]], line[at[0]:]
	if at = originalLabel.FindStringIndex(update); at != nil {
		return original + update[at[0]:], update[:at[0]]
	}
	return original, update
}

// linesAroundStory lists the blocks after the headline, before it, and around the body's ends, in that order.
func (p *page) linesAroundStory() (lines []int) {
	add := func(from, to int) {
		for i := max(from, 0); i < min(to, len(p.blocks)); i++ {
			if i != p.headlineBlock {
				lines = append(lines, i)
			}
		}
	}
	if p.headlineBlock >= 0 {
		add(p.headlineBlock+1, p.headlineBlock+8)
		add(p.headlineBlock-2, p.headlineBlock)
	}
	if len(p.body) > 0 {
		add(p.body[0]-4, p.body[0]+1)
		add(p.body[len(p.body)-1], p.body[len(p.body)-1]+4)
	}
	return lines
}
