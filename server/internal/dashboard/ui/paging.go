package ui

import "strings"

// maxTrail is how many pages back "Previous" goes. It keeps URLs short.
const maxTrail = 40

// paging has the links to a list's other pages. Each is empty if there is no such page.
type paging struct {
	First, Previous, Next string
}

// trail lists the tokens of the pages that led to this one, and last its own. That of the first page is empty.
// The API's tokens only lead forwards, so the URL remembers the way back.
func (r *request) trail() []string {
	return strings.Split(r.value("page"), ".")
}

func (r *request) pageToken() string {
	trail := r.trail()
	return trail[len(trail)-1]
}

func (r *request) paging(name, nextToken string, pairs ...string) (links paging) {
	to := func(trail []string) string { return r.link(name, append(pairs, "page", strings.Join(trail, "."))...) }
	trail := r.trail()
	if len(trail) > 1 {
		links.Previous = to(trail[:len(trail)-1])
	}
	if r.pageToken() != "" && links.Previous != to(nil) {
		links.First = to(nil)
	}
	if nextToken != "" {
		links.Next = to(append(trail[max(0, len(trail)-maxTrail):], nextToken))
	}
	return links
}
