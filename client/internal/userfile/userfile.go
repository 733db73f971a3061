// Package userfile opens the files that a user names, and reads cookies.txt files.
package userfile

import (
	"fmt"
	"io"
	"os"

	"github.com/furrow/furrow/plugins/sdk/textfile"
)

// MaxBytes is the limit for a whole file.
const MaxBytes = 32 << 20

// Open opens a file, or standard input for "-".
func Open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}

// ReadBytes reads a whole file as it is.
func ReadBytes(path string) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(data) > MaxBytes {
		err = fmt.Errorf("%s is larger than the limit of %d MiB", path, MaxBytes>>20)
	}
	return data, err
}

// ReadText reads a whole file as UTF-8 with plain line ends.
func ReadText(path string) (string, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}
