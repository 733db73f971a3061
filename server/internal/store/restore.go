package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mattn/go-sqlite3"
)

// ErrNoBackup is returned for a file that cannot be restored.
var ErrNoBackup = errors.New("not a Furrow backup")

// Restore puts a checked copy of a backup in the place of the database at path, whose lock the caller holds.
// It returns the new name of the database that was there, or "" if there was none.
//
// The copy goes on in an epoch of its own, so cursors from after the backup are refused.
func Restore(backup, path string, now time.Time) (kept string, err error) {
	if err := checkSource(backup, path); err != nil {
		return "", err
	}
	scratch, err := copyBeside(backup, path)
	if err != nil {
		return "", err
	}
	defer func() {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(scratch + suffix)
		}
	}()
	// The check comes second, since the search index of an older format cannot be checked and is dropped.
	err = prepare(scratch, lastArticleID(path))
	if err != nil && !isDamaged(err) {
		return "", fmt.Errorf("prepare the copy of %s: %w", backup, err)
	}
	if err = cmp.Or(err, checkIntegrity(scratch)); err != nil {
		return "", fmt.Errorf("%s is damaged, and nothing was changed: use another backup (%w)", backup, err)
	}
	if kept, err = setAside(path, now); err != nil {
		return "", fmt.Errorf("set the present database aside: %w", err)
	}
	if err := os.Rename(scratch, path); err != nil {
		return kept, fmt.Errorf("put the backup in place: %w", err)
	}
	return kept, syncPath(filepath.Dir(path))
}

func checkSource(backup, path string) error {
	info, err := os.Stat(backup)
	if err != nil {
		return fmt.Errorf("read the backup: %w", err)
	}
	if present, err := os.Stat(path); err == nil && os.SameFile(info, present) {
		return fmt.Errorf("%s is the database itself, and %w", backup, ErrNoBackup)
	}
	if !info.Mode().IsRegular() || info.Size() == 0 {
		return fmt.Errorf("%s is empty or no plain file, and %w", backup, ErrNoBackup)
	}
	resolved, _ := filepath.EvalSymlinks(backup)
	if log, err := os.Stat(resolved + "-wal"); err == nil && log.Size() > 0 {
		return fmt.Errorf("%s is a database with changes that are still in its log, and %w", backup, ErrNoBackup)
	}
	if err = Inspect(backup); errors.Is(err, ErrForeign) {
		return fmt.Errorf("%s is %w", backup, ErrNoBackup)
	}
	return err
}

func copyBeside(backup, path string) (string, error) {
	source, err := os.Open(backup)
	if err != nil {
		return "", fmt.Errorf("read the backup: %w", err)
	}
	defer func() { _ = source.Close() }()
	scratch, err := createScratch(path)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(scratch, source)
	if present, statErr := os.Stat(path); err == nil && statErr == nil {
		err = scratch.Chmod(present.Mode().Perm() | 0o600)
	}
	if err = errors.Join(err, scratch.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("copy the backup: %w", err), os.Remove(scratch.Name()))
	}
	return scratch.Name(), nil
}

func isDamaged(err error) bool {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB
}

// checkIntegrity reads every table and index.
func checkIntegrity(path string) error {
	db := connect(path, "_cache_size=-32768")
	finding, err := first(collect(db, scanValue[string], `PRAGMA integrity_check(1)`))
	if err == nil && finding != "ok" {
		err = errors.New(finding)
	}
	return errors.Join(err, db.Close())
}

// lastArticleID is the highest id that a database has given out, or zero if it cannot be read.
// Opening it also moves the log of a killed coordinator into the main file.
func lastArticleID(path string) int64 {
	if Inspect(path) != nil {
		return 0
	}
	db := connect(path, "mode=rw")
	defer func() { _ = db.Close() }()
	id, _ := first(collect(db, scanValue[int64], `SELECT seq FROM sqlite_sequence WHERE name = 'verdicts'`))
	return id
}

// prepare upgrades a copy, and makes sure that it never reuses the id of an article that was stored after the backup.
func prepare(path string, lastID int64) error {
	s, err := Open(path)
	if err != nil {
		return err
	}
	err = s.Update(func(t *Tx) {
		t.exec(`INSERT INTO sqlite_sequence SELECT 'verdicts', 0
			WHERE 'verdicts' NOT IN (SELECT name FROM sqlite_sequence)`)
		t.exec(`UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'verdicts'`, lastID)
	})
	if err == nil {
		_, err = s.writer.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`) // closing would do it too, but hides a failure
	}
	return errors.Join(err, s.Close(), syncPath(path))
}

// setAside renames a database and its logs to an unused name. SQLite would apply a leftover log to the restored file.
func setAside(path string, now time.Time) (kept string, err error) {
	name := path + ".replaced-" + now.UTC().Format("20060102-150405")
	free := name
	for n := 2; exists(free) || exists(free+"-wal"); n++ {
		free = fmt.Sprint(name, ".", n)
	}
	if exists(path) {
		kept = free
	}
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.Rename(path+suffix, free+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return kept, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err == nil {
		err = errors.Join(file.Sync(), file.Close())
	}
	if err != nil {
		return fmt.Errorf("write to the disk: %w", err)
	}
	return nil
}
