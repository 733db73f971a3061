package store

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mattn/go-sqlite3"
)

func TestAStatementIsCompiledOnceWhateverItsParameters(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "x.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	selects := 0
	conn, err := s.writer.db.Conn(t.Context())
	if err == nil {
		err = cmp.Or(conn.Raw(func(raw any) error {
			raw.(*connection).RegisterAuthorizer(func(action int, _, _, _ string) int {
				if action == sqlite3.SQLITE_SELECT {
					selects++
				}
				return sqlite3.SQLITE_OK
			})
			return nil
		}), conn.Close())
	}
	for i := 0; i < 5 && err == nil; i++ {
		_, err = s.Session(int64(i)).TrappedAfter("http://a.test", "/", i)
	}
	if compiled := selects / strings.Count(selectTrapped, "SELECT"); compiled != 1 || err != nil {
		t.Errorf("it was compiled %d times: %v", compiled, err)
	}
}

// BenchmarkStatements runs the reads of the frontier, as they are written and as connection rewrites them.
func BenchmarkStatements(b *testing.B) {
	path := filepath.Join(b.TempDir(), "x.db")
	s, err := Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	plain, err := sql.Open("sqlite3", "file:"+path+"?_stmt_cache_size=128")
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = plain.Close() }()
	for name, db := range map[string]*sql.DB{"rewritten": s.readers, "plain": plain} {
		b.Run(name, func(b *testing.B) {
			r := records{crawlID: 1, db: db, writer: &writer{db: db, log: linkLog{db: db}}}
			for b.Loop() {
				_, placesErr := r.FirstPlaces("http://a.test")
				_, bestErr := r.BestWaiting("http://a.test", 16)
				_, visitErr := r.NextRevisit("http://a.test", s.Now())
				if err := cmp.Or(placesErr, bestErr, visitErr); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
