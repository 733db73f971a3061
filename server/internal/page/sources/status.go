// Package sources is the policy for a crawl's sites: which are watched, and how healthy each is.
package sources

import (
	"cmp"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// ProvenYield is the number of articles from which a site is watched.
const ProvenYield = 3

const (
	candidate  = furrowv1.SourceStatus_SOURCE_STATUS_CANDIDATE
	seeded     = furrowv1.SourceStatus_SOURCE_STATUS_SEED
	discovered = furrowv1.SourceStatus_SOURCE_STATUS_DISCOVERED
	pinned     = furrowv1.SourceStatus_SOURCE_STATUS_PINNED
	dropped    = furrowv1.SourceStatus_SOURCE_STATUS_DROPPED
	blocked    = furrowv1.SourceStatus_SOURCE_STATUS_BLOCKED
)

// Promote has a site watched, and reports false if it is already or the user has decided otherwise.
func Promote(site *store.Site) bool {
	if site.Status != candidate {
		return false
	}
	site.Status = discovered
	return true
}

// NoteURL takes in that one of a site's URLs has been leased. A seed may have been redirected there.
func NoteURL(site *store.Site, u *store.URL) {
	site.Home = cmp.Or(site.Home, u.Location.Origin())
	if u.Depth() == 0 && site.Status == candidate {
		site.Status = seeded
	}
}

// AddSeed takes in that the user has named a seed on a site.
func AddSeed(site *store.Site, seed weburl.URL) {
	site.Home = cmp.Or(site.Home, seed.Origin())
	if host := subdomainOf(seed); site.Hosts[host] == dropped {
		delete(site.Hosts, host)
	}
	if site.Status != pinned && site.Status != blocked {
		site.Status = seeded
	}
}

// NoteDetourEnded takes in that no seed redirects to a page any more. wasOnly is true if the site has no other seed.
func NoteDetourEnded(site *store.Site, page *store.URL, wasOnly bool) {
	if site.FailingID == page.ID {
		clearFailure(site)
	}
	if wasOnly && site.Status == seeded {
		site.Status = candidate
	}
}

// LimitToScope keeps a source from claiming visits that the crawl will not make: outside its scope, as after
// the removal of the source's seeds, or against the user's word.
func LimitToScope(source *furrowv1.Source, scope furrowv1.Scope) {
	isOutside := scope == furrowv1.Scope_SCOPE_SEEDS && len(source.GetSeeds()) == 0
	if isOutside && source.GetStatus() == discovered {
		source.Status = candidate
	}
	isLeft := isOutside || source.GetStatus() == blocked || source.GetStatus() == dropped
	isPinned := func(host *furrowv1.HostStatus) bool { return host.GetStatus() == pinned }
	if isLeft && !slices.ContainsFunc(source.GetHosts(), isPinned) && source.GetStatus() != seeded {
		clearNextVisits(source)
	}
}
