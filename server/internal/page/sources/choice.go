package sources

import (
	"cmp"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Choice is the user's word on a site, or on one of its hosts. The status CANDIDATE takes an earlier word back.
type Choice struct {
	URL    weburl.URL
	Status furrowv1.SourceStatus
}

// Host is empty if the choice is about a whole site, as it is for the registrable domain with or without www.
func (c Choice) Host() string {
	return subdomainOf(c.URL)
}

func subdomainOf(url weburl.URL) string {
	host := strings.TrimPrefix(url.Hostname(), "www.")
	if site := url.Site(); host == site || url.Hostname() == site {
		return ""
	}
	return host
}

// BlockedAbove reports whether a domain above the choice's host is blocked.
func (c Choice) BlockedAbove(site *store.Site) bool {
	_, above, _ := strings.Cut(c.Host(), ".")
	return site.StatusOf(above) == blocked
}

// isBlocked reports whether the very site or host that the choice names is blocked.
func (c Choice) isBlocked(site *store.Site) bool {
	if host := c.Host(); host != "" {
		return site.Hosts[host] == blocked
	}
	return site.Status == blocked
}

// Apply gives a site or its host the chosen status. Only taking a block back lifts it.
func (c Choice) Apply(site *store.Site, hasSeed bool) {
	site.Home = cmp.Or(site.Home, c.URL.Origin())
	switch host := c.Host(); {
	case c.Status != candidate && c.isBlocked(site):
	case host != "" && c.Status == candidate:
		delete(site.Hosts, host)
	case host != "":
		setHost(site, host, c.Status)
	case c.Status != candidate:
		site.Status = c.Status
	case hasSeed:
		site.Status = seeded
	case site.Articles >= ProvenYield:
		site.Status = discovered
	default:
		site.Status = candidate
	}
}

func setHost(site *store.Site, host string, status furrowv1.SourceStatus) {
	if site.Hosts == nil {
		site.Hosts = map[string]furrowv1.SourceStatus{}
	}
	site.Hosts[host] = status
}

// RemoveSeeds takes in that some of a site's seeds are gone, and that others are left. A site or host that has lost
// its last is dropped, or its articles would soon have it watched again.
func RemoveSeeds(site *store.Site, gone []*store.URL, left []weburl.URL) {
	hasSeed := map[string]bool{} // origins and domains, of which no two can be spelt alike
	for _, seed := range left {
		hasSeed[seed.Origin()] = true
		for domain := range seed.Domains {
			hasSeed[domain] = true
		}
	}
	for _, seed := range gone {
		switch host := subdomainOf(seed.Location); {
		case len(left) == 0 && site.Status != blocked:
			site.Status = dropped
			if site.Hosts[host] == pinned {
				delete(site.Hosts, host)
			}
		case host != "" && !hasSeed[host] && site.StatusOf(host) != blocked:
			setHost(site, host, dropped)
		}
		leavesOrigin := !hasSeed[seed.Location.Origin()]
		if leavesOrigin && len(left) > 0 && site.Home == seed.Location.Origin() {
			site.Home = left[0].Origin()
		}
		forgetFailure(site, seed, leavesOrigin)
	}
}

// forgetFailure clears a site's failure if that was the removed seed's, or its host's.
func forgetFailure(site *store.Site, seed *store.URL, leavesOrigin bool) {
	hostFails := site.FailingID == 0 && strings.HasPrefix(site.Failure, seed.Location.Host+": ")
	if site.FailingID == seed.ID || hostFails && leavesOrigin {
		clearFailure(site)
	}
	if site.ReadSeedID == seed.ID {
		site.ReadSeedID = 0
	}
}
