package store

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/mattn/go-sqlite3"
)

func TestAStatementIsCompiledOnceWhateverItsParameters(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "x.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	compiled := 0
	conn, err := s.writer.Conn(t.Context())
	if err == nil {
		err = cmp.Or(conn.Raw(func(raw any) error {
			raw.(*connection).RegisterAuthorizer(func(action int, _, _, _ string) int {
				if action == sqlite3.SQLITE_SELECT {
					compiled++
				}
				return sqlite3.SQLITE_OK
			})
			return nil
		}), conn.Close())
	}
	for i := 0; i < 5 && err == nil; i++ {
		_, err = s.BestWaiting(int64(i), "http://a.test", i)
	}
	if compiled != 1 || err != nil {
		t.Errorf("it was compiled %d times: %v", compiled, err)
	}
}
