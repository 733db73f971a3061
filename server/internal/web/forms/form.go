// Package forms reaches the pages that only a site's search box leads to. It
// finds the forms in a page and names the queries to make, and fetches nothing.
package forms

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Kind says what a form is for.
type Kind string

// Only Search is ever submitted. Other is whatever cannot be told.
const (
	Search     Kind = "search"
	Login      Kind = "login"
	Comment    Kind = "comment"
	Newsletter Kind = "newsletter"
	Shop       Kind = "shop"
	Other      Kind = "other"
)

// Form is one form of a page. Only a search form that uses GET has fields.
type Form struct {
	Kind Kind
	// Action has no query, since a browser replaces it with the fields.
	Action weburl.URL
	// Implicit is true if the form names no action, and so goes to whichever page it stands on.
	Implicit bool `json:",omitempty"`
	// Charset is the one in which the site expects the values. It is empty for UTF-8.
	Charset string `json:",omitempty"`
	Fields  []Field
}

// Field is one pair of a query.
type Field struct {
	Name string
	// Value is sent unless something else is chosen.
	Value string `json:",omitempty"`
	// Text marks the field that takes the term.
	Text bool `json:",omitempty"`
	// Options are the other values of a select or of radio buttons.
	Options []string `json:",omitempty"`
	// Narrow is true if Value is one part of the archive, so that the options are the only way to the rest.
	Narrow bool `json:",omitempty"`
}

// choice sets a field to one of its options. Both are indexes.
type choice struct{ Field, Option int }

// queryURL is what a browser would ask for.
func (f *Form) queryURL(term string, choices []choice) weburl.URL {
	pairs := make([]string, len(f.Fields))
	for i, field := range f.Fields {
		value := field.Value
		if field.Text {
			value = term
		} else if at := slices.IndexFunc(choices, func(c choice) bool { return c.Field == i }); at >= 0 {
			value = field.Options[choices[at].Option]
		}
		pairs[i] = url.QueryEscape(f.encode(field.Name)) + "=" + url.QueryEscape(f.encode(value))
	}
	target := f.Action
	target.Query = "?" + strings.Join(pairs, "&")
	return target.Normalize()
}

func (f *Form) encode(text string) string {
	if encoding, _ := charset.Lookup(f.Charset); encoding != nil {
		if encoded, err := encoding.NewEncoder().String(text); err == nil {
			return encoded
		}
	}
	return text
}

// textField gives the name of the field that takes the term, or "".
func (f *Form) textField() string {
	for _, field := range f.Fields {
		if field.Text {
			return field.Name
		}
	}
	return ""
}

// covers reports whether the other form can ask nothing that this one cannot.
// Fixed values do not count, since tokens among them change from page to page.
func (f *Form) covers(other *Form) bool {
	if f.Action != other.Action && (!f.Implicit || !other.Implicit) || f.textField() != other.textField() {
		return false
	}
	return !slices.ContainsFunc(other.Fields, func(theirs Field) bool {
		return len(theirs.Options) > 0 && !slices.ContainsFunc(f.Fields, func(ours Field) bool {
			return ours.Name == theirs.Name && len(ours.Options) > 0
		})
	})
}
