package crawl

import (
	"errors"
	"net/http"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/dedup"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// catchUp reads a planned visit's records again, since other pages may have changed them during its request.
// The settlement is left without a revisit if retention has called the visit off.
func (r *run) catchUp(s *settlement) error {
	entry, err := r.db.URL(s.entry.ID)
	if entry != nil {
		*s.entry = *entry
		s.revisit, err = r.db.Revisit(entry.ID)
	}
	return err
}

// settleAgain is for a later visit of a page that has been read. A visit that fails takes nothing back.
func (r *run) settleAgain(s *settlement, lease *frontier.Lease, result *job.Result) (err error) {
	page, site, now := s.revisit, s.sites[0], r.db.Now()
	drought := page.Drought
	r.rules.Schedule.Observe(page, now.Sub(page.VisitedAt))
	page.VisitedAt = now
	switch {
	case isGone(page, result):
		err = r.noteAbsence(s, result)
	case result.Unchanged():
		page.Unverified++
		page.Looks, page.Failures, page.Absences = page.Looks+1, 0, 0
	case result.Page != nil:
		page.Looks, page.Failures, page.Absences = page.Looks+1, 0, 0
		err = r.readAgain(s, lease, result)
	case result.Reason == furrowv1.Reason_REASON_REDIRECTED:
		page.Looks, page.Failures, page.Absences = page.Looks+1, page.Failures+1, 0
		r.plan(s, site, page)
		reason, detail := s.entry.Reason, s.entry.Detail
		err = r.followRedirect(s, lease.Target, result.Redirect)
		s.entry.Reason, s.entry.Detail = reason, detail
		return err
	default:
		if page.Failures++; !lease.Refusal.Refused() { // an outage says nothing of the page's worth
			page.Drought = drought
		}
	}
	switch {
	case page.Anchor && page.Failures > 1:
		noteFailure(site, s.entry.ID, s.entry.Address.String()+": "+inWords(result.Reason, result.Detail))
	case page.Listing && page.Failures == 0 && !s.found.hasFresh():
		noteQuiet(site, now, r.rules.Schedule)
	}
	r.plan(s, site, page)
	return err
}

// isGone also knows the ways in which sites withdraw an article without saying 404.
func isGone(page *store.Revisit, result *job.Result) bool {
	withdrawn := result.Reason == furrowv1.Reason_REASON_NOINDEX || result.Reason == furrowv1.Reason_REASON_REDIRECTED && isFrontPage(result.Redirect.Normalize())
	return result.Status == http.StatusNotFound || result.Status == http.StatusGone || withdrawn && !page.Listing
}

// noteAbsence retires a page that is gone twice running. A seed or a front page only counts as failing.
func (r *run) noteAbsence(s *settlement, result *job.Result) error {
	page, entry := s.revisit, s.entry
	page.ETag, page.LastModified = "", "" // a 304 must not hide that it is still withdrawn
	if page.Anchor {
		page.Failures++
		return nil
	}
	if page.Absences++; page.Absences < frontier.MaxAbsences {
		return nil
	}
	stored, err := r.db.JudgedAt(entry.ID)
	if stored != nil {
		s.amendments, err = r.amender().amend(entry, stored, withdrawn(stored))
	}
	entry.Reason, entry.Detail = furrowv1.Reason_REASON_RETIRED, "gone on two visits in a row: "+inWords(result.Reason, result.Detail)
	return err
}

// readAgain looks for new links on a listing, and for an edit in an article.
func (r *run) readAgain(s *settlement, lease *frontier.Lease, result *job.Result) (err error) {
	page, entry := s.revisit, s.entry
	before := page.History
	noteReading(page, entry, result)
	var edited *store.Judged
	if result.Story != nil {
		if edited, err = r.noteEdit(s, result); err != nil {
			return err
		}
	}
	if page.Listing || entry.Depth() == 0 {
		from := sourceOf(entry, result)
		if from.had, err = r.db.Links(entry.ID); err == nil {
			from.fresh = true
			err = r.discover(s, from, result, lease.Sitemaps)
		}
		if err == nil {
			err = r.scoreNew(entry, &s.found)
		}
	}
	changed := edited != nil || s.found.hasFresh()
	if changed || page.Listing {
		s.read = result
	}
	if changed && page.ETag+page.LastModified != "" && page.ETag == before.ETag && page.LastModified == before.LastModified {
		page.Lies = true
	}
	return err
}

// scoreNew ranks the links of a page that the scorer has already been told of.
func (r *run) scoreNew(page *store.URL, found *discovery) error {
	if open := r.rank(page, found); len(open) > 0 {
		return r.scoreAgain(open)
	}
	return nil
}

// noteEdit returns the article's new version if the author has changed it. A paywall that has come down over it is no edit.
func (r *run) noteEdit(s *settlement, result *job.Result) (*store.Judged, error) {
	stored, err := r.db.JudgedAt(s.entry.ID)
	if stored == nil || result.Page.GetPartial() && !stored.Page.GetPartial() {
		return nil, err
	}
	if !dedup.Edited(stored.Page.GetHeadline(), result.Page.GetHeadline()) && !dedup.Edited(stored.Page.GetText(), result.Page.GetText()) {
		return nil, nil
	}
	edited := revised(s.entry, stored, result)
	if err := r.scorer.assess(r.ctx, &settlement{judged: edited}, nil); errors.Is(err, pluginhost.ErrPage) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.amendments, err = r.amender().amend(s.entry, stored, edited)
	return edited, err
}
