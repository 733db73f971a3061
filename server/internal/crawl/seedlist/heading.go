package seedlist

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// rank says how plainly a heading names the column of URLs. Higher is plainer.
type rank int

const (
	unwanted  rank = iota // "Logo URL", "LinkedIn"
	unknown               // "Notes"
	qualified             // "Company URL"
	plain                 // "Website"
	plainFeed             // "RSS feed"
	explicit              // "URL", "Seed"
)

var (
	wordBoundary = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	explicitWord = regexp.MustCompile(`^(?:url|uri|seed)s?$`)
	feedWord     = regexp.MustCompile(`^(?:feeds?|rss|atom|xml)$`)
	addressWord  = regexp.MustCompile(
		`^(?:(?:web|home)?(?:site|page|seite|link|address|adresse)|domain|host(?:name)?|` +
			`web|home|www|html|sitio|lien|enlace|domaine|dominio|sito)s?$`)
	unwantedHeading = regexp.MustCompile(
		`\b(?:logo|image|img|(?:fav)?icon|photo|picture|avatar|thumbnail|banner|e?mail|` +
			`social|linked ?in|facebook|twitter|instagram|you ?tube|tik ?tok|mastodon|bluesky|wikipedia)s?\b`)
)

func rankOf(heading string) rank {
	words := wordsOf(heading)
	others := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return explicitWord.MatchString(word) || feedWord.MatchString(word) || addressWord.MatchString(word)
	})
	switch {
	case unwantedHeading.MatchString(strings.Join(words, " ")):
		return unwanted
	case len(others) == len(words):
		return unknown
	case len(others) > 0:
		return qualified
	case slices.ContainsFunc(words, feedWord.MatchString):
		return plainFeed
	case slices.ContainsFunc(words, addressWord.MatchString):
		return plain
	default:
		return explicit
	}
}

// wordsOf splits "Home page", "home_page" and "homePage" alike.
func wordsOf(heading string) []string {
	spaced := strings.ToLower(wordBoundary.ReplaceAllString(heading, "$1 $2"))
	return strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) })
}

// namesURLs is true of a row that plainly heads a column of URLs.
func (r row) namesURLs() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return len(cell) < 40 && rankOf(cell) >= plain })
}

// section is a table's heading, if it has one, and the rows below.
type section struct {
	heading row
	rows    []row
}

// sectionsOf finds a table's heading below any titles, and a new one wherever another table was pasted on.
func sectionsOf(rows []row) []section {
	sections := []section{{}}
	begun := false
	for _, r := range rows {
		last := &sections[len(sections)-1]
		switch {
		case slices.ContainsFunc(r.cells, isURL):
			begun = true
		case r.namesURLs() && (!begun || r.filled() > 1 || slices.Equal(r.cells, last.heading.cells)):
			sections = append(sections, section{heading: r})
			continue
		case slices.ContainsFunc(r.cells, isURLInAnyCase):
			begun = true
		case !begun && r.filled() > max(1, last.heading.filled()):
			sections = append(sections, section{heading: r})
			continue
		}
		last.rows = append(last.rows, r)
	}
	return sections
}

// columns lists those that hold URLs and are not known to be the wrong ones, the most plainly headed first.
func (s section) columns() (columns []int) {
	ranks := make([]rank, len(s.heading.cells))
	for i, heading := range s.heading.cells {
		ranks[i] = rankOf(heading)
	}
	holds := make([]bool, len(ranks))
	for _, r := range s.rows {
		for i, cell := range r.cells[:min(len(r.cells), len(ranks))] {
			holds[i] = holds[i] || ranks[i] == unknown && isURL(cell) ||
				ranks[i] > unknown && isURLInAnyCase(cell)
		}
	}
	for i := range holds {
		if holds[i] {
			columns = append(columns, i)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return int(ranks[b] - ranks[a]) })
	return columns
}

// fits is false of a row whose cells have slipped, as after a comma without quotes.
func (s section) fits(r row) bool {
	width := len(s.heading.cells)
	return len(r.cells) <= width || row{cells: r.cells[width:]}.filled() == 0
}
