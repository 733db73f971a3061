package ingest

import (
	"time"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// WantsCapture is false if a capture from that time cannot add to what the crawl has of a URL. So importing a file
// again changes nothing, while a later capture of a delivered article counts as a later visit. history may be nil.
func WantsCapture(entry *store.URL, history *store.Revisit, at time.Time) bool {
	switch entry.Reason {
	case reason.Delivered:
		return history != nil && at.Truncate(time.Microsecond).After(history.VisitedAt)
	case reason.Pending, reason.LaterPage, reason.Expired:
		return false
	case reason.Feed: // a later capture has other entries
		return history == nil || at.Truncate(time.Microsecond).After(history.VisitedAt)
	default:
		return !reason.WasRead(entry.Reason)
	}
}

// AsImported takes from a result what only serves to make more requests.
// A feed's entries stay, for their dates and texts.
func AsImported(result *job.Result) *job.Result {
	if result.Reason != reason.Feed {
		result.Links = nil
	}
	result.Forms, result.RetryAfter = nil, 0
	return result
}

// importedPage is Page for a capture. The change is empty if the crawl has had the like of it.
func (c Crawl) importedPage(v Visit) (*Change, error) {
	b := c.newBuilder(v.At)
	b.doubtfulWait = v.DoubtfulWait
	url := v.Target.Normalize()
	entry := b.urlAt(url)
	p := page{builder: b, Visit: v}
	if entry == nil {
		entry = b.newURL(url, 1, 0) // at depth 0 it would be a seed
	} else {
		p.history = b.revisitOf(entry.ID)
		failsAlike := v.Result.Page == nil && v.Result.Reason == entry.Reason && entry.Reason != reason.PluginFailed
		if failsAlike || !WantsCapture(entry, p.history, v.At) {
			return b.finish()
		}
	}
	p.entry, p.URLID, p.Planned = entry, entry.ID, p.history != nil
	b.setPage(entry, v.Cost)
	b.change.Spent = v.Spent
	p.site = b.siteOf(entry.Location.Site())
	p.noteRequest()
	if p.Planned && reason.WasRead(entry.Reason) {
		laterVisit{page: p}.decide()
	} else {
		firstVisit{p}.decide()
	}
	return b.finish()
}

// NotImported judges the article that waits for a URL as it is, since the import has not brought that URL.
func (c Crawl) NotImported(urlID int64, now time.Time) (*Change, error) {
	b := c.newBuilder(now)
	draft, err := c.Records.Draft(urlID)
	b.fail(err)
	entry := b.urlByID(urlID)
	if draft == nil || entry == nil {
		b.change.Drafts = map[int64]*store.Draft{urlID: nil}
		return b.finish()
	}
	b.setDraft(entry, nil)
	b.save(entry)
	m := multipage{page{builder: b, entry: entry}}
	if len(draft.Pages) > 0 || draft.Article.Page.GetPageNumber() > 1 {
		m.cutShort(draft, entry.Location.String()+" was not imported")
	} else {
		m.finish(draft.Article, "")
	}
	creditNewArticles(b)
	return b.finish()
}
