// Package seedlist reads lists of sites as people really save them: from spreadsheets, feed readers and blocklists.
package seedlist

import (
	"fmt"

	"github.com/furrow/furrow/plugins/sdk/textfile"
)

// File is a list of URLs as text, Markdown, CSV or OPML.
type File struct {
	// Name is for messages, and for its ending.
	Name    string
	Content []byte
	// Blocklist reads it for domains to block. It may then be a hosts file, and a line may end in a note.
	Blocklist bool
	// LabelColumns are headings of columns to make labels of, beside those that describe a source.
	LabelColumns []string
}

// List is what a File holds.
type List struct {
	Sites []Site
	// LeftOut holds the headings of the columns that became no labels.
	LeftOut []string
	// Warnings say what was passed over, or had to be chosen.
	Warnings []string
}

// Site is a URL or a domain, with what its file says of it.
type Site struct {
	URL string
	// Labels is nil if the file is a plain list, which has no place for any.
	Labels map[string]string
}

// Read returns an error for a file with a mistyped URL, or without any.
func Read(file File) (*List, error) {
	text, err := textfile.Decode(file.Content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	l := &reader{labeller: newLabeller(file.LabelColumns)}
	expected := "URL: give one on each line, a CSV file with a column headed URL, or an OPML file"
	switch {
	case opmlRoot.MatchString(text):
		l.readOPML(text)
	case file.Blocklist:
		l.readBlocklist(linesOf(text), file.Name)
		expected = "domain: give one on each line, or a hosts file"
	default:
		l.readLines(linesOf(text), file.Name)
	}
	switch {
	case l.err != nil:
		return nil, fmt.Errorf("%s: %w", file.Name, l.err)
	case len(l.sites) == 0:
		return nil, fmt.Errorf("%s holds no %s", file.Name, expected)
	}
	return &List{l.sites, l.labeller.leftOut, append(l.allWarnings(), l.labeller.warnings()...)}, nil
}
