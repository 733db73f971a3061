package store

import (
	"path/filepath"
	"testing"
)

func TestWhatFormatSixClosedOnAGuessIsLookedAtAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	db := connect(path, "")
	db.SetMaxOpenConns(1)
	must(0, migrate(db, migrations()[:1], func(string) {}))
	must(db.Exec(`INSERT INTO crawls (id, name, created_at, state) VALUES (1, 'closed', 1, 3), (2, 'other', 1, 3);
		INSERT INTO tallies VALUES (1, 7, 1);
		INSERT INTO urls VALUES (1, 1, 'http://a.test', '/', 0, 0, 9, 'to http://a.test/sorry', 0, 0, 0, NULL, 5, 0, 0, '')`))
	must(0, migrate(db, migrations()[:6], func(string) {}))
	must(0, db.Close())

	s := open(t, path)
	closed, other := must(s.Crawl("closed")), must(s.Crawl("other"))
	if closed.RecheckAfter != 0 || other.RecheckAfter != NoRecheck {
		t.Errorf("the crawls' URLs are checked again after %d and %d", closed.RecheckAfter, other.RecheckAfter)
	}
	if visit := must(s.Committed(1).Revisit(1)); visit == nil || visit.DueAt.IsZero() || visit.Detour != "http://a.test/sorry" {
		t.Errorf("the redirected seed has the visit %+v", visit)
	}
}
