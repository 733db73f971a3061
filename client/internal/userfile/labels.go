package userfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The coordinator's limits. A table with more is still a good list of seeds.
const (
	maxLabels     = 50
	maxNameBytes  = 100
	maxValueBytes = 1000
)

// Seed is an address with what its file says of it.
type Seed struct {
	Address string
	// Labels is nil if the file is a plain list, which has no place for any.
	Labels map[string]string
}

// LabelledSeeds is Seeds with the other columns of a table, or the titles and folders of OPML.
func LabelledSeeds(path string) (seeds []Seed, warnings []string, err error) {
	list, err := readSeeds(path)
	if err != nil {
		return nil, nil, err
	}
	for i, address := range list.addresses {
		seeds = append(seeds, Seed{address, list.labels[i]})
	}
	if list.labelsCut {
		const words = "kept only %d labels for each seed, and %d bytes of each"
		return seeds, append(list.allWarnings(), fmt.Sprintf(words, maxLabels, maxValueBytes)), nil
	}
	return seeds, list.allWarnings(), nil
}

// label gives the addresses from an index on the values under their names. Addresses themselves are no labels.
func (l *addressList) label(from int, names, values []string) {
	labels := map[string]string{}
	for i, value := range values[:min(len(values), len(names))] {
		name := strings.ToLower(strings.Join(strings.Fields(names[i]), " "))
		name = strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
		isSeed := isAddressInAnyCase(value) && rankOf(names[i]) >= plain || webAddress.MatchString(value)
		if value == "" || isSeed || !strings.ContainsFunc(name, isLetterOrDigit) {
			continue
		}
		if labels[name] != "" {
			value = labels[name] + "; " + value
		}
		l.labelsCut = l.labelsCut || len(value) > maxValueBytes || len(labels) == maxLabels
		if len(labels) < maxLabels {
			labels[name] = strings.ToValidUTF8(value[:min(len(value), maxValueBytes)], "")
		}
	}
	if l.labels == nil {
		l.labels = map[int]map[string]string{}
	}
	for i := from; i < len(l.addresses); i++ {
		l.labels[i] = labels
	}
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// without blanks the cells that were taken as addresses.
func without(cells, taken []string) []string {
	cells = slices.Clone(cells)
	for _, address := range taken {
		if i := slices.Index(cells, address); i >= 0 {
			cells[i] = ""
		}
	}
	return cells
}
