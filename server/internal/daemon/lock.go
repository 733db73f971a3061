package daemon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// lockHolder describes the coordinator that holds a database.
type lockHolder struct {
	PID     int    `json:"pid"`
	Address string `json:"address"`
	// Private is true of a coordinator that a furrow command started for itself.
	Private bool `json:"private"`
	// Settings holds a digest of each operator's setting that was given, by the name of its flag.
	Settings map[string]string `json:"settings"`
	// Control is the socket by which other commands keep a private coordinator running.
	Control string `json:"control,omitzero"`
	// CrawlSettings is the digest that a command must have too, to run its crawl in a private coordinator.
	CrawlSettings string `json:"crawl_settings,omitzero"`
}

// fileLock lets one coordinator at a time hold a database, and tells the others where to find it.
// The system frees it when the process dies, however it dies.
type fileLock struct {
	file *os.File
}

// heldError is returned when another process has the database.
type heldError struct {
	// holder has no Address while that process is starting or stopping.
	holder lockHolder
}

func (e *heldError) Error() string {
	if e.holder.Address == "" {
		return "it is held by another coordinator"
	}
	return fmt.Sprintf("it is held by the coordinator at %s (process %d)", e.holder.Address, e.holder.PID)
}

// realPath gives one name to a database however it is reached.
func realPath(db string) (string, error) {
	path, err := filepath.Abs(db)
	if err != nil {
		return "", fmt.Errorf("find %s: %w", db, err)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, nil
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", fmt.Errorf("the folder of %s does not exist: create it, or give --db another path", db)
	}
	return filepath.Join(folder, filepath.Base(path)), nil
}

// tryLock takes the lock beside a database, without waiting.
func tryLock(path string) (*fileLock, error) {
	file, err := os.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open its lock: %w", err)
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		held := &heldError{}
		text, _ := io.ReadAll(file)
		_ = json.Unmarshal(text, &held.holder) // empty or half written while the holder starts
		return nil, errors.Join(held, file.Close())
	}
	lock := &fileLock{file: file}
	if err == nil {
		err = lock.withdraw()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("lock it: %w", err), file.Close())
	}
	return lock, nil
}

// announce tells others where the holder listens.
func (l *fileLock) announce(holder lockHolder) error {
	text, err := json.Marshal(holder)
	if err == nil {
		_, err = l.file.WriteAt(text, 0)
	}
	return err
}

// withdraw erases the announcement and keeps the lock.
// It overwrites the file with spaces, so that the next holder has room for its own announcement even on a full disk.
func (l *fileLock) withdraw() error {
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	if _, err := l.file.WriteAt(bytes.Repeat([]byte(" "), int(info.Size())), 0); err != nil {
		return l.file.Truncate(0) // a copy-on-write file system needs room even to overwrite
	}
	return nil
}

// release frees the database. The file stays, since removing it would race with the next holder.
func (l *fileLock) release() error {
	return l.file.Close()
}
