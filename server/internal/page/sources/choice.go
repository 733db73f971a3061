package sources

import (
	"cmp"
	"slices"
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

// RemoveSeed takes in that a seed is gone, and that others are left on its site. A site or host that has lost its
// last is dropped, or its articles would soon have it watched again.
func RemoveSeed(site *store.Site, seed *store.URL, left []weburl.URL) {
	host := subdomainOf(seed.Address)
	isOnHost := func(other weburl.URL) bool { return slices.Contains(slices.Collect(other.Domains), host) }
	isOnOrigin := func(other weburl.URL) bool { return other.Origin() == seed.Address.Origin() }
	switch {
	case len(left) == 0 && site.Status != blocked:
		site.Status = dropped
		if site.Hosts[host] == pinned {
			delete(site.Hosts, host)
		}
	case host != "" && !slices.ContainsFunc(left, isOnHost) && site.StatusOf(host) != blocked:
		setHost(site, host, dropped)
	}
	leavesOrigin := !slices.ContainsFunc(left, isOnOrigin)
	if leavesOrigin && len(left) > 0 && site.Home == seed.Address.Origin() {
		site.Home = left[0].Origin()
	}
	hostFails := site.FailingID == 0 && strings.HasPrefix(site.Failure, seed.Address.Host+": ")
	if site.FailingID == seed.ID || hostFails && leavesOrigin {
		site.Failure, site.FailingID, site.Health = "", 0, healthy
	}
}
