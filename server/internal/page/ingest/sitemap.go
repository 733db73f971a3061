package ingest

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/store"
)

// guessPriority puts a guess behind the promising links, since most guesses are wrong and budgets may be small.
const guessPriority = 0.1

// guessSitemap tries the usual place, but only for a site that the user or its own yield has chosen.
func (d *discovery) guessSitemap(site *store.Site) {
	from := d.from
	isChosen := from.Depth() == 0 || from.Location.IsFrontPage() && site.Watched()
	url := from.Location.FrontPage()
	url.Path = "/sitemap.xml"
	if !isChosen || !from.isListing || from.isFeed || d.urlAt(url) != nil {
		return
	}
	d.takeNew(job.Link{Link: &furrowv1.Link{Place: placeSitemap}, Target: url})
	guess := d.savedAt(url)
	guess.Flags |= store.Guessed
	guess.Priority = guessPriority
}
