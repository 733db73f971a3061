package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestTheDatabaseAndItsBackupsAreTheirOwnersAlone(t *testing.T) {
	d := startDaemon(t, serve(t, newsSite(1)))
	d.crawl(&furrowv1.CrawlSettings{})
	folder := t.TempDir()
	backup, restored := filepath.Join(folder, "backup.db"), filepath.Join(folder, "restored.db")
	furrow(t, "backup", "--server", d.address, "-o", backup)
	furrow(t, "restore", backup, "--db", restored)
	for _, path := range []string{d.db, d.db + "-wal", d.db + "-shm", backup, restored} {
		info, err := os.Stat(path)
		check(t, err)
		equal(t, "mode of "+path, info.Mode().Perm(), 0o600)
	}
}

func TestAReadOnlyTokenDoesNotSeeTheSearchServicesKey(t *testing.T) {
	e := expose(t, serve(t, newsSite(1)), "--token", fullToken, "--read-token", readToken)
	const search = "http://ann:secret@search.test/secret/find?key=secret&q={query}"
	furrow(t, "crawl", "--server", e.api, "--token", fullToken, "--name", "c", "--delay", "0s",
		"--seed", home, "--seed-search", search)
	get := func(token string) string {
		return e.ask(http.StatusOK, "POST /api/GetCrawl", `{"name": "c"}`, "Authorization", "Bearer "+token)
	}
	contains(t, get(fullToken), "key=secret")
	contains(t, get(readToken), "http://search.test/")
	equal(t, "secrets shown", strings.Count(get(readToken), "secret"), 0)
}
