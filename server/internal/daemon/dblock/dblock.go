// Package dblock lets one coordinator at a time hold a database, and tells the others where to find it.
package dblock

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

// Holder describes the coordinator that holds a database.
type Holder struct {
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

// Lock is a held database. The system frees it when the process dies, however it dies.
type Lock struct {
	file *os.File
}

// HeldError is returned when another process has the database.
type HeldError struct {
	// Holder has no Address while that process is starting or stopping.
	Holder Holder
}

func (e *HeldError) Error() string {
	if e.Holder.Address == "" {
		return "it is held by another coordinator"
	}
	return fmt.Sprintf("it is held by the coordinator at %s (process %d)", e.Holder.Address, e.Holder.PID)
}

// RealPath gives one name to a database however it is reached.
func RealPath(db string) (string, error) {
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

// Acquire takes the lock beside a database, without waiting.
func Acquire(realPath string) (*Lock, error) {
	file, err := os.OpenFile(realPath+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open its lock: %w", err)
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		held := &HeldError{}
		text, _ := io.ReadAll(file)
		_ = json.Unmarshal(text, &held.Holder) // empty or half written while the holder starts
		return nil, errors.Join(held, file.Close())
	}
	lock := &Lock{file: file}
	if err == nil {
		err = lock.Withdraw()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("lock it: %w", err), file.Close())
	}
	return lock, nil
}

// Announce tells others where the holder listens.
func (l *Lock) Announce(holder Holder) error {
	text, err := json.Marshal(holder)
	if err == nil {
		_, err = l.file.WriteAt(text, 0)
	}
	return err
}

// Withdraw takes the announcement back, and keeps the lock. It leaves spaces, so that the next holder has room
// for its own even on a full disk.
func (l *Lock) Withdraw() error {
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	if _, err := l.file.WriteAt(bytes.Repeat([]byte(" "), int(info.Size())), 0); err != nil {
		return l.file.Truncate(0) // a copy-on-write file system needs room even to overwrite
	}
	return nil
}

// Release frees the database. The file stays, since removing it would race with the next holder.
func (l *Lock) Release() error {
	return l.file.Close()
}
