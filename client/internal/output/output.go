// Package output writes results for programs, spreadsheets and people. Whatever
// came from the web stays text in each of them.
package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Format is a way of writing results.
type Format string

// The formats.
const (
	Text  Format = "text"
	JSON  Format = "json"
	JSONL Format = "jsonl"
	CSV   Format = "csv"
	// YAML is for the settings of crawls alone, and no Writer writes it.
	YAML Format = "yaml"
)

// Writer writes a list of results of one type, each as soon as it is given.
type Writer struct {
	out     io.Writer
	format  Format
	written int
	// columns is the type of the results. A CSV file has its header even if it has no rows.
	columns proto.Message
	// marshalled and line are used again for each result.
	marshalled, line []byte
}

// NewWriter returns a Writer for results of the same type as example.
func NewWriter(out io.Writer, format Format, example proto.Message) *Writer {
	return &Writer{out: out, format: format, columns: example}
}

// Write writes one result.
func (w *Writer) Write(result proto.Message) error {
	switch w.format {
	case Text:
		return w.emit([]byte(Describe(result)))
	case CSV:
		return w.emit([]byte(csvRow(result)))
	}
	text, err := appendJSON(w.marshalled[:0], result)
	if err != nil {
		return fmt.Errorf("write JSON: %w", err)
	}
	w.marshalled, w.line = text, appendTidyJSON(w.line[:0], text)
	return w.emit(w.line)
}

func appendJSON(buffer []byte, result proto.Message) ([]byte, error) {
	options := protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true}
	switch r := result.(type) {
	case *furrowv1.ReadPagesResponse:
		return readJSON(buffer, r)
	case *furrowv1.ApplyCrawlsResponse: // the settings that stay would bury those that change
		options.EmitUnpopulated = false
	}
	return options.MarshalAppend(buffer, result)
}

// WriteFailure stands in for a result that could not be had, so that lines in and out stay in step.
func (w *Writer) WriteFailure(problem string) error {
	switch w.format {
	case Text:
		return nil
	case CSV:
		return w.emit(bytes.Repeat([]byte(","), strings.Count(csvHeader(w.columns), ",")))
	}
	line, _ := json.Marshal(map[string]string{"error": problem})
	return w.emit(appendTidyJSON(nil, line))
}

func (w *Writer) emit(item []byte) error {
	switch {
	case w.format == JSON && w.written == 0:
		item = append([]byte("[\n"), item...)
	case w.format == JSON:
		item = append([]byte(",\n"), item...)
	case w.format == CSV && w.written == 0:
		item = fmt.Appendf(nil, "%s\n%s\n", csvHeader(w.columns), item)
	default:
		item = append(item, '\n')
	}
	w.written++
	_, err := w.out.Write(item)
	return err
}

// Close ends the list.
func (w *Writer) Close() (err error) {
	switch {
	case w.format == JSON && w.written == 0:
		_, err = io.WriteString(w.out, "[]\n")
	case w.format == JSON:
		_, err = io.WriteString(w.out, "\n]\n")
	case w.format == CSV && w.written == 0:
		_, err = io.WriteString(w.out, csvHeader(w.columns)+"\n")
	}
	return err
}

// isControl is true of the characters that can drive a terminal or reorder a line.
func isControl(r rune) bool {
	return r < ' ' && r != '\n' || r >= 0x7F && r <= 0x9F || r >= 0x2028 && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

// appendTidyJSON takes out the spaces that protojson varies on purpose,
// and escapes the control characters that JSON leaves bare.
func appendTidyJSON(out, text []byte) []byte {
	from, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c < 0x7F && c != '"' && c != '\\': // nearly every byte, spaces included
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case c == ' ' && !inString:
			out, from = append(out, text[from:i]...), i+1
		case c >= 0x7F:
			if r, size := utf8.DecodeRune(text[i:]); isControl(r) {
				out, from = fmt.Appendf(append(out, text[from:i]...), `\u%04x`, r), i+size
			}
		}
	}
	return append(out, text[from:]...)
}

// Safe makes a text fit for a terminal. It keeps line ends.
func Safe(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return ' '
		}
		return r
	}, text)
}

var shellWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellQuote makes one word of a command that is shown for the user to run.
func ShellQuote(word string) string {
	if shellWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
