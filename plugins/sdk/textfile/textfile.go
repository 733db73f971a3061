// Package textfile reads text as people really save it, from spreadsheets and Windows editors, and writes CSV
// that a spreadsheet can safely open.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 32 << 20

// Decode gives a whole file as UTF-8, with each line ended by LF.
func Decode(data []byte) (string, error) {
	var text strings.Builder
	for line, err := range Lines(bytes.NewReader(data)) {
		if err != nil {
			return "", err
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
			limited.N = maxLineBytes + 1
			text, err := reader.ReadString('\n')
			switch {
			case strings.ContainsRune(text, 0):
				err = ErrNotText
			case len(text) > maxLineBytes:
				err = fmt.Errorf("a line is longer than the limit of %d MiB", maxLineBytes>>20)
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
