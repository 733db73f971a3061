// Package userfile reads files as people really save them: from spreadsheets, feed readers and Windows editors.
package userfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the limit for a whole file, and for one line of a stream.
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
	var text strings.Builder
	for line, err := range Lines(bytes.NewReader(data)) {
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		text.WriteString(line + "\n")
	}
	return text.String(), nil
}

// ErrNotText is returned for a stream with a NUL in it: a workbook, an archive, or UTF-16 without its byte order mark.
var ErrNotText = errors.New("this is not plain text: save it as text or CSV, in UTF-8")

// Lines yields a stream's lines in UTF-8, whether it is that, UTF-16 with a byte order mark, or Windows-1252.
// A line ends at LF, CRLF or CR. An error ends the sequence.
func Lines(stream io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		// A bufio.Scanner would search a long line from its start after every read.
		limited := &io.LimitedReader{R: transform.NewReader(stream, unicode.BOMOverride(transform.Nop))}
		reader := bufio.NewReader(limited)
		for {
			limited.N = MaxBytes + 1
			text, err := reader.ReadString('\n')
			switch {
			case strings.ContainsRune(text, 0):
				err = ErrNotText
			case len(text) > MaxBytes:
				err = fmt.Errorf("a line is longer than the limit of %d MiB", MaxBytes>>20)
			case errors.Is(err, io.EOF) && text == "":
				return
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield("", err)
				return
			}
			if !utf8.ValidString(text) {
				text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte is a character
			}
			text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
			for line := range strings.SplitSeq(text, "\r") {
				if !yield(strings.TrimPrefix(line, "\uFEFF"), nil) { // joined files have one in the middle
					return
				}
			}
		}
	}
}
