package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *Store {
	s := must(Open(path))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func addArticles(s *Store, crawl string, texts ...string) {
	record, _ := s.Crawl(crawl)
	must(0, s.Update(func(t *Tx) {
		if record == nil {
			record = &Crawl{ID: t.AddCrawl(crawl, time.Now())}
		}
		for _, text := range texts {
			t.AddArticle(record.ID, &Article{Page: &furrowv1.Page{Text: text}, Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now()})
		}
	}))
}

func execute(path, statements string) {
	db := must(sql.Open("sqlite3", path))
	must(db.Exec(statements))
	must(0, db.Close())
}

func TestNewerAndForeignFilesAreRefusedUntouched(t *testing.T) {
	for want, prepare := range map[string]func(path string){
		"use a newer Furrow": func(path string) {
			must(0, must(Open(path)).Close())
			execute(path, `PRAGMA user_version = 999`)
		},
		"not a Furrow database": func(path string) { execute(path, `PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)`) },
		"is not a Furrow":       func(path string) { must(0, os.WriteFile(path, []byte("url,notes\n"), 0o600)) },
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "x.db")
		prepare(path)
		before := must(os.ReadFile(path))
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) || len(must(os.ReadDir(folder))) != 1 {
			t.Errorf("%s: the file or its folder was changed", want)
		}
	}
}

func TestMigrationKeepsTheDataAndAFailedOneChangesNothing(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	addArticles(s, "c", "kept")
	const step = `ALTER TABLE pages ADD COLUMN extra`
	if err := migrate(s.writer.db, append(migrations(), step+`; nonsense`), func(string) {}); err == nil {
		t.Fatal("a broken step passed")
	}
	must(0, migrate(s.writer.db, append(migrations(), step), func(string) {}))
	if got := must(s.Article(1)).GetText(); got != "kept" {
		t.Errorf("text = %q", got)
	}
	if err := migrate(s.writer.db, migrations(), func(string) {}); err == nil {
		t.Error("the old code took the migrated database")
	}
}

func TestCursorFromAfterABackupIsRefusedByTheRestoredCopy(t *testing.T) {
	folder := t.TempDir()
	live, restored := open(t, filepath.Join(folder, "live.db")), filepath.Join(folder, "copy.db")
	addArticles(live, "c", "a")
	must(live.writer.db.Exec(`VACUUM INTO ?`, restored))
	addArticles(live, "c", "lost")
	other := open(t, restored)
	addArticles(other, "c", "b", "c")
	if got, err := other.Position(live.Cursor(1)); got.Seq != 1 || err != nil {
		t.Errorf("a cursor into the shared history gives %v, %v", got, err)
	}
	if _, err := other.Position(live.Cursor(2)); !errors.Is(err, ErrForeignCursor) {
		t.Errorf("a cursor into the lost history gives %v", err)
	}
}

func TestPageIsStoredOnceAndGoesWithItsLastCrawl(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	addArticles(s, "one", "shared", "own")
	addArticles(s, "two", "shared")
	var counts []int
	for _, crawlID := range []int64{0, 1, 2} {
		must(0, s.Update(func(t *Tx) { t.DeleteCrawl(crawlID) }))
		counts = append(counts, must(first(collect(s.readers, scanValue[int], `SELECT count(*) FROM pages`))))
	}
	if !slices.Equal(counts, []int{2, 1, 0}) || must(s.Head()) != 6 { // three articles came, and went
		t.Errorf("pages %v, head %d", counts, must(s.Head()))
	}
}

func TestBatchesOfAnySizeGiveEveryMatchOnceInOrder(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	for i := range 40 {
		addArticles(s, fmt.Sprint("crawl", i*i%3), fmt.Sprint(i))
	}
	rapid.Check(t, func(t *rapid.T) {
		after, crawl := rapid.IntRange(0, 40).Draw(t, "after"), rapid.IntRange(0, 2).Draw(t, "crawl")
		var got, want []string
		for i := after; i < 40; i++ {
			if i*i%3 == crawl {
				want = append(want, fmt.Sprint(i))
			}
		}
		for batch := (Batch{Through: int64(after), More: true}); batch.More; {
			batch = must(s.Entries(batch.Through, &furrowv1.ArticleFilter{Crawl: fmt.Sprint("crawl", crawl)}, rapid.IntRange(1, 9).Draw(t, "limit")))
			for _, entry := range batch.Entries {
				got = append(got, entry.Article.GetText())
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestBatchOfLargeArticlesFitsAGRPCMessage(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "x.db"))
	addArticles(s, "c", strings.Repeat("a", 2<<20), strings.Repeat("b", 2<<20))
	if batch := must(s.Entries(0, nil, 100)); len(batch.Entries) != 1 || !batch.More {
		t.Errorf("%d entries, more %v", len(batch.Entries), batch.More)
	}
}
