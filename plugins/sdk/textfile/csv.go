package textfile

import (
	"encoding/csv"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var negativeNumber = regexp.MustCompile(`^-\d+(?:\.\d+)?(?:e[-+]\d+)?$`)

// WriteCSV writes rows for a spreadsheet. A cell that it would run as a formula gets a leading apostrophe.
func WriteCSV(out io.Writer, rows ...[]string) error {
	safe := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 && !negativeNumber.MatchString(cell) {
				cell = "'" + cell
			}
			safe[i] = append(safe[i], cell)
		}
	}
	return csv.NewWriter(out).WriteAll(safe)
}

// Pairs puts names and values into one cell, as in "country=Kenya; tier=1".
func Pairs(values map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, name+"="+values[name])
	}
	return strings.Join(pairs, "; ")
}
