package ingest

import (
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// cueAll has those of a feed's changed entries looked at again that it also had on its last visit.
func (b *builder) cueAll(changed []weburl.URL, earlier *earlierLinks) {
	known, err := b.Records.FindURLs(changed)
	b.fail(err)
	for _, u := range known {
		if u != nil && earlier.has(u.ID) {
			b.cue(b.latest(u))
		}
	}
}

// cue plans a visit to a page that has shown a sign of change.
func (b *builder) cue(u *store.URL) {
	if u != nil && reason.WasRead(u.Reason) && u.Reason != reason.Retired {
		b.plan(revisit.Cue(b.revisitOf(u.ID), u, b.now))
	}
}
