// Package pubdate finds when a story was published and changed, and the dates that a listing shows for its stories.
package pubdate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/internal/dates"
	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
)

// Clues are what is known beside the page's outline.
type Clues struct {
	// Selected is the text that a topic's selector found, if any.
	Selected string
	// HTML is the page's source, which is searched for a date in its scripts.
	HTML []byte
	// Fetched is the moment from which an age such as "3 days ago" counts. It may be zero.
	Fetched   time.Time
	IsListing bool
}

// Dates are those of one story. Any may be zero.
type Dates struct {
	Published dates.Date
	Modified  time.Time
	// IsWeak is true if Published comes from the URL or a still weaker source, so that a feed's date is better.
	IsWeak bool
}

// finder holds the inputs of one search.
type finder struct {
	doc   *outline.Outline
	meta  *metadata.Metadata
	story *body.Story
	reader
}

// reader reads the dates of one page.
type reader struct {
	locale  string
	fetched time.Time
}

// past gives no date for one that is still to come, which is that of an event or a mistake.
func (r reader) past(date dates.Date) dates.Date {
	const slack = 36 * time.Hour // for time zones, and for tomorrow's edition
	if !r.fetched.IsZero() && date.Time.Sub(r.fetched) > slack {
		return dates.Date{}
	}
	return date
}

// Find takes each date from the most reliable source that has it: metadata that speaks of publishing, the visible
// text, other metadata, scripts, the URL, an age such as "3 days ago", a line far from the story, the day of a change.
func Find(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, locale string, clues Clues) (out Dates) {
	f := &finder{doc, meta, story, reader{locale, clues.Fetched}}
	published, modified := f.first(clues.Selected), f.declaredChange()
	if published.IsZero() {
		published = f.declaredDate()
	}
	if published.IsZero() {
		shown := f.shownDates()
		published, modified = f.bestUndeclared(shown), cmp.Or(modified, shown.modified)
	}
	if published.IsZero() && !clues.IsListing {
		published = f.dateInScripts(clues.HTML)
	}
	if published.IsZero() {
		published = f.past(cmp.Or(dates.InURL(doc.URL), dates.InURL(doc.Canonical)))
		if published.IsZero() && !clues.Fetched.IsZero() {
			published = f.dateByAge()
		}
		if published.IsZero() && !clues.IsListing {
			posted, changed := f.distantDates()
			published, modified = posted, cmp.Or(modified, changed)
		}
		if published.IsZero() && !modified.IsZero() {
			out.Modified = modified.Time
			published = dates.Date{Time: modified.Time.Truncate(24 * time.Hour)}
		}
		out.IsWeak = !published.IsZero()
	}
	out.Published = published
	if modified.Time.After(published.Time) {
		out.Modified = modified.Time
	}
	return out
}

// declaredDate is the first in the metadata that speaks of publishing.
func (f *finder) declaredDate() dates.Date {
	if date := f.mainDeclaredDate(); !date.IsZero() {
		return date
	}
	return f.first(
		f.meta.Tag("datepublished"),
		f.meta.Value(f.meta.WebPage, "datePublished", "@value"),
		f.meta.Value(f.meta.Article, "dateCreated", "@value"),
		f.meta.Tag("og:published_time", "og:article:published_time", "article:published", "article.published",
			"published_time", "published_at", "parsely-pub-date", "sailthru.date",
			"cxenseparse:recs:publishtime", "cxenseparse:publishtime", "pubdate", "pub_date", "og:pubdate",
			"publishdate", "publish-date", "publish_date", "publication_date", "citation_publication_date",
			"citation_date", "prism.publicationdate", "dcterms.issued", "dc.date.issued"),
	)
}

func (f *finder) declaredChange() dates.Date {
	return f.first(
		f.meta.Value(f.meta.Article, "dateModified", "@value"),
		f.meta.Tag("article:modified_time"),
		f.meta.Tag("datemodified", "og:updated_time", "dcterms.modified", "dc.date.modified"),
		f.meta.Value(f.meta.WebPage, "dateModified", "@value"),
	)
}

// mainDeclaredDate is that of the JSON-LD or else of Open Graph. If they differ by days, the visible date decides.
func (f *finder) mainDeclaredDate() dates.Date {
	inJSON, inTag := f.meta.Value(f.meta.Article, "datePublished", "@value"), f.meta.Tag("article:published_time")
	structured := f.first(inJSON)
	if !structured.IsZero() && strings.HasPrefix(inTag, inJSON[:min(len(inJSON), len(time.DateOnly))]) {
		return structured
	}
	tagged := f.first(inTag)
	if structured.IsZero() || tagged.IsZero() || isSameDay(structured, tagged) {
		return cmp.Or(structured, tagged)
	}
	if isSameDay(tagged, f.shownDates().published) {
		return tagged
	}
	return structured
}

// isSameDay allows for time zones, and for one date having a time of day while the other has none.
func isSameDay(a, b dates.Date) bool {
	return a.Time.Sub(b.Time).Abs() < 24*time.Hour
}

// bestUndeclared chooses between the visible date and metadata that does not say which date it gives. The latter is
// often the day of a draft or of a change, so a date beside the headline wins.
func (f *finder) bestUndeclared(shown shownDates) dates.Date {
	vague := f.first(
		f.meta.Value(f.meta.Work, "datePublished", "@value"),
		f.meta.Tag("dcterms.created", "dc.date.created", "datecreated", "dcterms.date", "dc.date", "date"),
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
func (f *finder) dateInScripts(document []byte) (found dates.Date) {
	const mostMentions, valueBytes = 100, 40
	// One search for what the keys share is much faster than one for each.
	const stem = "blish"
	keys := []string{`datePublished"`, `publishedDate"`, `publishDate"`, `publishedAt"`, `published_at"`}
	for at, mentions := 0, 0; mentions < mostMentions; {
		next := bytes.Index(document[at:], []byte(stem))
		if next < 0 {
			break
		}
		at += next + len(stem)
		key, after, _ := bytes.Cut(document[at:min(at+2*valueBytes, len(document))], []byte(`"`))
		named := document[:min(at+len(key)+1, len(document))]
		if !slices.ContainsFunc(keys, func(key string) bool { return bytes.HasSuffix(named, []byte(key)) }) {
			continue
		}
		mentions++
		value, _, _ := bytes.Cut(bytes.TrimLeft(after[:min(len(after), valueBytes)], `: "`), []byte(`"`))
		date := f.first(string(value))
		if !date.IsZero() && !found.IsZero() && !isSameDay(date, found) {
			return dates.Date{} // some are those of other stories
		}
		if found.IsZero() || date.HasTime && !found.HasTime {
			found = date
		}
	}
	return found
}

func (r reader) first(texts ...string) dates.Date {
	for _, text := range texts {
		if text == "" {
			continue
		}
		if date := r.past(dates.Parse(text, r.locale)); !date.IsZero() {
			return date
		}
	}
	return dates.Date{}
}
