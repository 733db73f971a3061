package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func page(path string) weburl.URL { return weburl.URL{Scheme: "http", Host: "a.test", Path: path} }

func stageURL(s *Session, path string) error {
	u := NewURL(page(path), 1, 0)
	u.Reason = furrowv1.Reason_REASON_WAITING
	return s.Stage(func(t *Tx) { t.SaveURL(s.CrawlID(), u) })
}

func TestOnlyASessionSeesWhatIsNotCommitted(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	session := s.Session(1)
	must(0, stageURL(session, "/a"))
	if must(session.FindURL(page("/a"))) == nil || countRows(s, "urls") != 0 {
		t.Error("a staged URL is hidden from its session, or shown to others")
	}
	if must(s.Committed(1).FindURL(page("/a"))) == nil || countRows(s, "urls") != 1 {
		t.Error("a URL is hidden from others, or shown to them before it is committed")
	}
}

func TestOneCrawlsFailedWriteStopsNoOther(t *testing.T) {
	for _, order := range [][2]int64{{1, 2}, {2, 1}} {
		s := open(t, filepath.Join(t.TempDir(), "x.db"))
		sessions := map[int64]*Session{1: s.Session(1), 2: s.Session(2)}
		for _, id := range order {
			must(0, stageURL(sessions[id], "/a"))
		}
		err := sessions[1].Stage(func(t *Tx) { t.SaveURL(1, NewURL(page("/b"), 1, 0), NewURL(page("/a"), 1, 0)) })
		if err == nil || errors.Is(err, ErrFull) || stageURL(sessions[1], "/c") == nil {
			t.Errorf("a second row for one URL gave %v, or its session went on", err)
		}
		must(0, stageURL(sessions[2], "/b"))
		must(0, sessions[2].Commit())
		first, second := s.Committed(1), s.Committed(2)
		if must(first.FindURL(page("/b"))) != nil || must(second.Count(furrowv1.Reason_REASON_WAITING)) != 2 {
			t.Error("half of the failed write was kept, or another crawl's was lost")
		}
	}
}

func TestAWriteWithoutRoomSaysThatTheDiskIsFull(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	must(s.writer.db.Exec(`PRAGMA max_page_count = 1`)) // it stays at the present size
	session := s.Session(1)
	var err error
	for i := 0; err == nil && i < 10_000; i++ {
		err = stageURL(session, fmt.Sprint("/", i))
	}
	if !errors.Is(err, ErrFull) {
		t.Errorf("got %v", err)
	}
}

func TestFormatOneGivesUpItsRedirectsTargets(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	db := connect(path, "")
	must(0, migrate(db, migrations()[:1], func(string) {}))
	must(db.Exec(`INSERT INTO urls VALUES (1, 1, 'http://a.test', '/old', 1, 0, 9, 'to http://a.test/new', 0, 0, 0, NULL, 0, 0, 0, '')`))
	must(0, db.Close())
	if got := must(open(t, path).Committed(1).URL(1)).RedirectsTo; got != page("/new") {
		t.Errorf("got %v", got)
	}
}
