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

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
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

// Lines yields a stream's lines in UTF-8, whether it is that, UTF-16, UTF-32 or Windows-1252. An error ends it.
func Lines(stream io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		buffered := bufio.NewReader(stream)
		head, _ := buffered.Peek(4)
		if bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")) || bytes.HasPrefix(head, []byte("\x1f\x8b")) {
			yield("", errors.New("this is a workbook or an archive: save it as text or CSV"))
			return
		}
		scanner := bufio.NewScanner(encodingOf(head).NewDecoder().Reader(buffered))
		scanner.Buffer(nil, MaxBytes)
		scanner.Split(lineSplitter())
		for scanner.Scan() {
			line := scanner.Bytes()
			if !utf8.Valid(line) {
				line, _ = charmap.Windows1252.NewDecoder().Bytes(line)
			}
			// Joined files have a byte order mark in the middle, and DOS ends one with Ctrl-Z.
			if !yield(strings.Trim(string(line), "\uFEFF\x1a\x00"), nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield("", fmt.Errorf("a line is longer than the limit of %d MiB", MaxBytes>>20))
		} else if err != nil {
			yield("", err)
		}
	}
}

func encodingOf(head []byte) encoding.Encoding {
	switch h := string(head) + "...."; {
	case h[:4] == "\xFF\xFE\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case h[:4] == "\x00\x00\xFE\xFF":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case h[:2] == "\xFF\xFE" || h[0] != 0 && h[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case h[:2] == "\xFE\xFF" || h[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// lineSplitter ends a line at LF, CRLF or CR. It never looks at a byte twice, however long the line.
func lineSplitter() bufio.SplitFunc {
	searched, afterCR := 0, false
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		from := max(start, searched)
		if end := bytes.IndexAny(data[from:], "\r\n"); end >= 0 {
			searched, afterCR = 0, data[from+end] == '\r'
			return from + end + 1, data[start : from+end], nil
		}
		if searched = len(data); atEOF && len(data) > start {
			searched, afterCR = 0, false
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}
