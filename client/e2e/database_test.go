package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// formatOf reads the version from a database's header.
func formatOf(t *testing.T, path string) byte { return readFile(t, path)[63] }

func TestBackupOfAReleasedDatabaseUpgradesNothingAndLeavesOutSecrets(t *testing.T) {
	t.Parallel()
	for _, release := range releases {
		db, backup := copyOfReleasedDatabase(t, release), filepath.Join(t.TempDir(), "backup.db")
		before := readFile(t, db)
		furrow(t, "backup", "--db", db, "-o", backup)
		equal(t, release+": the database is untouched", readFile(t, db) == before, true)
		equal(t, release+": the backup's format", formatOf(t, backup), formatOf(t, db))
		equal(t, release+": the database has a secret", strings.Contains(before, "open-sesame"), release == "0.2")
		equal(t, release+": the backup has it", strings.Contains(readFile(t, backup), "open-sesame"), false)

		restored := filepath.Join(t.TempDir(), "restored.db")
		furrow(t, "restore", backup, "--db", restored)
		equal(t, release+": articles", paths(archived(t, "--db", restored)), paths(archived(t, "--db", db)))
	}
}

func TestStockSQLiteFindsASearchedDatabaseSound(t *testing.T) {
	sqlite := needsProgram(t, "sqlite3")
	const checksIndexes = `SELECT sqlite_version() >= '3.44'` // earlier ones pass over any full-text index
	if succeeds(t, "", sqlite, ":memory:", checksIndexes) != "1\n" {
		lacks(t, "sqlite3 3.44 or later")
	}
	fresh := filepath.Join(t.TempDir(), "fresh.db")
	crawlHoney(t, serve(t, apiary()), "--db", fresh)
	for _, db := range []string{fresh, copyOfReleasedDatabase(t, "0.1"), copyOfReleasedDatabase(t, "0.2")} {
		contains(t, furrow(t, "search", "honey OR wheat", "--db", db).stdout, `"snippet"`)
		equal(t, "integrity of "+db, succeeds(t, "", sqlite, db, "PRAGMA integrity_check"), "ok\n")
	}
}
