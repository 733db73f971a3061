package store

import (
	"errors"
	"maps"
	"path/filepath"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func waitingURL(url string) *URL {
	u := NewURL(must(weburl.Parse(url)), 1, 0)
	u.Reason = furrowv1.Reason_REASON_WAITING
	return u
}

func TestAnOriginThatWasRolledBackIsAddedAgain(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	_ = s.Update(func(tx *Tx) {
		tx.SaveURL(1, waitingURL("http://a.test/lost"))
		tx.err = errors.New("a failed write")
	})
	kept := waitingURL("http://a.test/kept")
	must(0, s.Update(func(tx *Tx) { tx.SaveURL(1, kept) }))
	if got := must(s.Committed(1).BestWaiting("http://a.test", 5)); len(got) != 1 || got[0].Location != kept.Location {
		t.Errorf("got %v", got)
	}
}

func TestURLsOfFormatOneAndNewOnesShareTheirOriginsQueue(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	db := connect(path, "")
	db.SetMaxOpenConns(1)
	must(0, migrate(db, migrations()[:1], func(string) {}))
	must(db.Exec(`INSERT INTO urls VALUES (1, 1, 'http://a.test', '/old', 1, 0, 1, '', 0, 0, 0, NULL, 0, 0, 0, x'')`))
	must(0, db.Close())

	s := open(t, path)
	must(0, s.Update(func(tx *Tx) {
		tx.SaveURL(1, waitingURL("http://a.test/new"), waitingURL("http://b.test/"))
		tx.SaveURL(2, waitingURL("http://a.test/other"))
	}))
	got := map[string]int{}
	crawl := s.Committed(1)
	for _, head := range must(crawl.Heads()) {
		got[head.Origin] += len(must(crawl.BestWaiting(head.Origin, 5)))
	}
	if want := map[string]int{"http://a.test": 2, "http://b.test": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnOriginsKeyIsNotGivenOutAgainWithItsURLsID(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	s := must(Open(path))
	// An imported page is numbered before its links and written after them, so a link gives the origin its key.
	page, link := waitingURL("http://a.test/page"), waitingURL("http://a.test/link")
	link.Reason = furrowv1.Reason_REASON_OUT_OF_FOCUS
	page.ID, link.ID = s.writer.ids.url.Add(1), s.writer.ids.url.Add(1)
	must(0, s.Update(func(tx *Tx) {
		tx.Apply(1, &Change{Page: &PageChange{URL: page}, URLs: []*URL{link}})
		tx.SaveURL(2, waitingURL("http://other.test/"))
		tx.RemoveURLs(1, []int64{link.ID}, func(furrowv1.Reason) bool { return false })
	}))
	must(0, s.DeleteCrawl(2))
	must(0, s.Close())

	s = open(t, path)
	next := waitingURL("http://b.test/page")
	if err := s.Update(func(tx *Tx) { tx.SaveURL(1, next) }); err != nil || next.ID != link.ID {
		t.Fatalf("saving a URL with the id %d, after %d was freed: %v", next.ID, link.ID, err)
	}
	for _, want := range []*URL{page, next} {
		got := must(s.Committed(1).BestWaiting(want.Location.Origin(), 5))
		if len(got) != 1 || got[0].Location != want.Location {
			t.Errorf("got %v, want %v", got, want.Location)
		}
	}
}
