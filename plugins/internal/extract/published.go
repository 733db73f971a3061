package extract

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/sdk"
)

// fillDates takes each date from the most reliable source that has it: metadata that speaks of publishing, the
// visible text, other metadata, the URL, an age such as "3 days ago", a line far from the story, the day of a change.
func (p *page) fillDates(out *sdk.Page, source sdk.Source) {
	published, modified := p.declaredDate(), p.declaredChange()
	if published.IsZero() {
		shown := p.shownDates()
		modified = cmp.Or(modified, shown.modified)
		published = p.bestUndeclared(shown)
	}
	if published.IsZero() && out.Kind != sdk.KindListing {
		published = p.dateInScripts(source.HTML)
	}
	if published.IsZero() {
		published = cmp.Or(dates.InURL(p.url), dates.InURL(p.canonical))
		if published.IsZero() && !source.FetchedAt.IsZero() {
			published = p.dateByAge(source.FetchedAt)
		}
		if published.IsZero() && out.Kind != sdk.KindListing {
			posted, changed := p.distantDates()
			published, modified = posted, cmp.Or(modified, changed)
		}
		if published.IsZero() && !modified.IsZero() {
			out.Modified = modified.Time
			published = dates.Date{Time: modified.Time.Truncate(24 * time.Hour)}
		}
		out.DatedByURL = !published.IsZero()
	}
	out.Published, out.PublishedTimeKnown = published.Time, published.HasTime
	if modified.Time.After(published.Time) {
		out.Modified = modified.Time
	}
}

// declaredDate is the first in the metadata that speaks of publishing.
func (p *page) declaredDate() dates.Date {
	m := p.meta
	if date := cmp.Or(p.firstDate(p.chosen.date), p.mainDeclaredDate()); !date.IsZero() {
		return date
	}
	return p.firstDate(
		m.tag("datepublished"),
		m.value(m.webPage, "datePublished", "@value"),
		m.value(m.article, "dateCreated", "@value"),
		m.tag("og:published_time", "og:article:published_time", "article:published", "article.published",
			"published_time", "published_at", "parsely-pub-date", "sailthru.date",
			"cxenseparse:recs:publishtime", "cxenseparse:publishtime", "pubdate", "pub_date", "og:pubdate",
			"publishdate", "publish-date", "publish_date", "publication_date", "citation_publication_date",
			"citation_date", "prism.publicationdate", "dcterms.issued", "dc.date.issued"),
	)
}

func (p *page) declaredChange() dates.Date {
	m := p.meta
	return p.firstDate(
		m.value(m.article, "dateModified", "@value"),
		m.tag("article:modified_time"),
		m.tag("datemodified", "og:updated_time", "dcterms.modified", "dc.date.modified"),
		m.value(m.webPage, "dateModified", "@value"),
	)
}

// mainDeclaredDate is that of the JSON-LD or else of Open Graph. If they differ by days, the visible date decides.
func (p *page) mainDeclaredDate() dates.Date {
	m := p.meta
	inJSON, inTag := m.value(m.article, "datePublished", "@value"), m.tag("article:published_time")
	structured := p.firstDate(inJSON)
	if !structured.IsZero() && strings.HasPrefix(inTag, inJSON[:min(len(inJSON), len(time.DateOnly))]) {
		return structured
	}
	tagged := p.firstDate(inTag)
	if structured.IsZero() || tagged.IsZero() || isSameDay(structured, tagged) {
		return cmp.Or(structured, tagged)
	}
	if isSameDay(tagged, p.shownDates().published) {
		return tagged
	}
	return structured
}

// isSameDay allows for time zones, and for one date having a time of day while the other has none.
func isSameDay(a, b dates.Date) bool {
	return a.Time.Sub(b.Time).Abs() < 24*time.Hour
}

// bestUndeclared weighs the visible date against metadata that does not say which date it gives.
// That is often the day of a draft or of the latest change, so a date beside the headline goes before it.
func (p *page) bestUndeclared(shown shownDates) dates.Date {
	m := p.meta
	vague := p.firstDate(
		m.value(m.work, "datePublished", "@value"),
		m.tag("dcterms.created", "dc.date.created", "datecreated", "dcterms.date", "dc.date", "date"),
	)
	if vague.IsZero() || shown.published.IsZero() {
		return cmp.Or(vague, shown.published)
	}
	agree := isSameDay(vague, shown.published)
	if agree && vague.HasTime || !agree && !shown.isAtHead {
		return vague
	}
	return shown.published
}

// dateInScripts reads the date that a page keeps in its scripts' data, if it keeps only one.
func (p *page) dateInScripts(document []byte) (found dates.Date) {
	const mostMentions, valueBytes = 20, 40
	for _, key := range []string{`datePublished"`, `publishedDate"`, `publishDate"`, `publishedAt"`, `published_at"`} {
		rest := document
		for range mostMentions {
			_, after, isThere := bytes.Cut(rest, []byte(key))
			if !isThere {
				break
			}
			rest = after
			value, _, _ := bytes.Cut(bytes.TrimLeft(after[:min(len(after), valueBytes)], `: "`), []byte(`"`))
			date := p.firstDate(string(value))
			if !date.IsZero() && !found.IsZero() && !isSameDay(date, found) {
				return dates.Date{} // some are those of other stories
			}
			found = cmp.Or(found, date)
		}
	}
	return found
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
