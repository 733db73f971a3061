package output

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/furrow/furrow/plugins/sdk/textfile"
)

// Figure is one named value that the CLI worked out itself: a text, a count or a rate.
type Figure struct {
	Name  string
	Value any
}

// WriteTable writes one or more rows that have the same figures. Rates are rounded to three places.
func WriteTable(out io.Writer, format Format, rows ...[]Figure) error {
	switch format {
	case Text:
		aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, line := range cellsOf(rows) {
			_, _ = fmt.Fprintln(aligned, strings.ReplaceAll(strings.Join(line, "\t"), "_", " ")) // Flush reports it
		}
		return aligned.Flush()
	case CSV:
		return textfile.WriteCSV(out, cellsOf(rows)...)
	}
	w := &Writer{out: out, format: format}
	for _, row := range rows {
		if err := w.emit(objectOf(row)); err != nil {
			return err
		}
	}
	return w.Close()
}

// cellsOf gives a line of names, and then a line for each row.
func cellsOf(rows [][]Figure) [][]string {
	lines := make([][]string, len(rows)+1)
	for _, figure := range rows[0] {
		lines[0] = append(lines[0], figure.Name)
	}
	for i, row := range rows {
		for _, figure := range row {
			cell := Safe(fmt.Sprint(figure.Value))
			if rate, ok := figure.Value.(float64); ok {
				cell = fmt.Sprintf("%.3f", rate)
			}
			lines[i+1] = append(lines[i+1], cell)
		}
	}
	return lines
}

func objectOf(row []Figure) []byte {
	members := make([]string, len(row))
	for i, figure := range row {
		if rate, ok := figure.Value.(float64); ok {
			figure.Value = math.Round(1000*rate) / 1000
		}
		value, _ := json.Marshal(figure.Value) // texts and finite numbers cannot fail
		members[i] = fmt.Sprintf("%q:%s", figure.Name, value)
	}
	return appendTidyJSON(nil, []byte("{"+strings.Join(members, ",")+"}"))
}
