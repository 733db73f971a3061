package store

import (
	"bytes"
	"database/sql"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// applicationID marks the file as Furrow's in its SQLite header: "Frrw".
const applicationID = 0x46727277

// ErrForeign is returned for a file that Furrow did not write.
var ErrForeign = errors.New("not a Furrow database")

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations is append-only: the nth entry takes a database from version n-1 to n.
func migrations() (steps []string) {
	for {
		step, err := migrationFiles.ReadFile(fmt.Sprintf("migrations/%03d.sql", len(steps)+1))
		if err != nil {
			return steps
		}
		steps = append(steps, string(step))
	}
}

// Inspect refuses a file that Open must not touch. It reads the header itself,
// because SQLite may write to a database just by opening it.
func Inspect(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("open the database: %w", err)
	}
	defer func() { _ = file.Close() }()
	header, err := io.ReadAll(io.LimitReader(file, 100))
	switch {
	case err != nil:
		return fmt.Errorf("open the database: %w", err)
	case len(header) == 0:
		return nil
	case len(header) < 100,
		!bytes.HasPrefix(header, []byte("SQLite format 3\x00")),
		binary.BigEndian.Uint32(header[68:]) != applicationID:
		return fmt.Errorf("%s is %w and was left as it is", path, ErrForeign)
	}
	if err := checkVersion(int(binary.BigEndian.Uint32(header[60:])), len(migrations())); err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	return nil
}

func checkVersion(version, known int) error {
	if version > known {
		return fmt.Errorf("its format is version %d and this Furrow reads up to %d: use a newer Furrow", version, known)
	}
	return nil
}

func migrate(db *sql.DB, steps []string, progress func(string)) error {
	var version int
	if err := db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return fmt.Errorf("read the format version: %w", err)
	}
	if err := checkVersion(version, len(steps)); err != nil {
		return err
	}
	if version == 0 {
		// Auto-vacuum lets the file shrink when rows are deleted.
		// It can be turned on only before the first table is made.
		if _, err := db.Exec(`PRAGMA auto_vacuum = INCREMENTAL`); err != nil {
			return fmt.Errorf("create the database: %w", err)
		}
	}
	for isNew := version == 0; version < len(steps); version++ {
		if !isNew {
			progress(fmt.Sprintf("upgrading the database to format %d of %d", version+1, len(steps)))
		}
		// The checkpoint puts the version into the main file's header, where Inspect looks for it.
		_, err := db.Exec(fmt.Sprintf(`BEGIN; %s;
			PRAGMA application_id = %d; PRAGMA user_version = %d;
			COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`,
			steps[version], applicationID, version+1))
		if err != nil {
			_, _ = db.Exec(`ROLLBACK`)
			return fmt.Errorf("upgrade the format to version %d: %w", version+1, err)
		}
	}
	// A checkpoint every 32 MiB, and a log that shrinks back after a large write.
	const useLog = `PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 8192; PRAGMA journal_size_limit = 50331648`
	if _, err := db.Exec(useLog); err != nil {
		return fmt.Errorf("turn on the write-ahead log: %w", err)
	}
	return nil
}
