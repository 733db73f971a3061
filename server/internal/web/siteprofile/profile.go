// Package siteprofile learns what no single page shows: what a site's posts look like, what the site is called,
// and which text all of its articles share.
package siteprofile

import "slices"

// Profile is what has been learnt of one host. Its JSON names are part of the file format.
// Learning replaces its slices and never changes them, so a shallow copy can learn apart from the original.
type Profile struct {
	// Posts counts the pages that the site has named as posts and that proved to be articles, up to LeastPosts.
	Posts int `json:"posts,omitzero"`
	// Patterns and Templates are the distinct URL patterns and layouts of such pages, the latest last.
	Patterns  []string `json:"patterns,omitzero"`
	Templates [][]byte `json:"templates,omitzero"`

	// Titles are the latest distinct titles of its pages, and Name is the part that most of them share.
	Name   string   `json:"name,omitzero"`
	Titles []string `json:"titles,omitzero"`

	// Boilerplate holds the lines that many of its articles have shared.
	// Lines has, for each of the latest articles, the hashes of some of its lines.
	Boilerplate []string   `json:"boilerplate,omitzero"`
	Lines       [][]uint32 `json:"lines,omitzero"`
}

// Hints are the part of a profile that goes with a page to be read.
type Hints struct {
	Name        string
	Boilerplate []string
	// Templates are the layouts of the site's posts. They are given only if the page's URL looks like a post's.
	Templates [][]byte
}

// withLatest returns a new list that ends in item and has at most limit items.
func withLatest[T any](list []T, item T, limit int) []T {
	return slices.Concat(list[max(len(list)-limit+1, 0):], []T{item})
}
