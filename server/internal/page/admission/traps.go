package admission

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	maxSegments = 16
	// maxRepeats is how often one segment may stand in a path.
	maxRepeats = 2
	// A group starts with an allowance of requests that it may waste, and each new article adds to it.
	firstAllowance     = 30
	firstTailAllowance = 10
	allowancePerYield  = 5
	// Links into a group are worth nothing once it has had fruitlessAfter requests without an article.
	fruitlessAfter = 100
	// One URL in firstProbeOdds of a dropped group is tried all the same. Each that fails halves that.
	firstProbeOdds = 16
	// maxRemembered bounds the memory. Past it the count starts afresh.
	maxRemembered = 200_000
)

// Gain sorts requests by what they brought.
type Gain int

const (
	// NewArticle is a text that the crawl did not have, on any topic.
	NewArticle Gain = iota
	// WireCopy is a copy of another site's article. It counts as waste only if this site has had that text before.
	WireCopy
	// NoStory is a page that is useful only if it has new links.
	NoStory
	// Nothing is a copy of a page of the same site, or a page that is dropped.
	Nothing
	// DeadLink counts twice in a group that has never had a page, since that is likely a part of the site that is gone.
	DeadLink
)

// Yield is what came of one request.
type Yield struct {
	URL  weburl.URL
	Gain Gain
	// Checksum is that of a wire copy's text.
	Checksum uint64
	// Leads are the URLs that a page without a story was the first to show, other than its own feed and further pages.
	Leads []weburl.URL
}

// Traps finds the groups of similar URLs that give nothing new, such as calendars, faceted filters and tag pages.
// The zero Traps is ready for use.
type Traps struct {
	hosts      map[string]*hostTraps
	remembered int
}

type hostTraps struct {
	groups map[string]*groupStats
	copies map[uint64]bool
	// hasDropped spares most hosts the work of naming each link's groups.
	hasDropped bool
}

// groupStats counts a group's requests. The group is dropped while it has no allowance left for wasted ones.
type groupStats struct {
	allowance, requests, articles, deadLinks int
	// wasted counts the requests since the last that found a link to an article.
	wasted int
}

// Record counts a request.
func (t *Traps) Record(y Yield) {
	host := t.hostOf(y.URL)
	before := len(host.groups) + len(host.copies)
	host.record(y, t)
	t.remembered += len(host.groups) + len(host.copies) - before
}

func (t *Traps) hostOf(url weburl.URL) *hostTraps {
	if t.hosts == nil || t.remembered >= maxRemembered {
		t.hosts, t.remembered = map[string]*hostTraps{}, 0
	}
	name := withoutDevicePrefix(url.Host)
	if t.hosts[name] == nil {
		t.hosts[name] = &hostTraps{groups: map[string]*groupStats{}, copies: map[uint64]bool{}}
		t.remembered++
	}
	return t.hosts[name]
}

func (h *hostTraps) record(y Yield, all *Traps) {
	if y.Gain == WireCopy {
		if !h.copies[y.Checksum] {
			h.copies[y.Checksum] = true
			return
		}
		y.Gain = Nothing
	}
	own := groupsOf(y.URL)
	for _, group := range []string{own.narrow, own.broad} {
		a := h.statsOf(group, firstAllowance)
		a.requests++
		if y.Gain == DeadLink {
			a.deadLinks++
		}
		switch {
		case y.Gain == NewArticle:
			a.articles++
			a.allowance = max(a.allowance, 0) + allowancePerYield
		case a.wasted > 0 && slices.ContainsFunc(y.Leads, all.isAmongArticles):
			// On some sites only the page of a tag still leads to an old post. Each find pays back the waste before it.
			a.allowance = max(a.allowance, 0) + allowancePerYield + min(a.wasted, firstAllowance)
			a.wasted = 0
		case slices.ContainsFunc(y.Leads, func(lead weburl.URL) bool { return all.leadsOut(y.URL, group, lead) }):
			a.allowance = max(a.allowance, min(max(a.allowance, 0)+allowancePerYield, firstAllowance))
		case y.Gain == DeadLink && a.deadLinks == a.requests:
			h.charge(a)
			h.charge(a)
		default:
			h.charge(a)
		}
	}
	// Nearly every story has a last segment of its own, so only those of failed URLs are remembered.
	if y.Gain == Nothing || y.Gain == DeadLink {
		h.charge(h.statsOf(own.tail, firstTailAllowance))
	} else if a := h.groups[own.tail]; a != nil {
		a.allowance = max(a.allowance, 0) + allowancePerYield
	}
}

// statsOf returns a group's counts. For the empty name they are not kept.
func (h *hostTraps) statsOf(group string, allowance int) *groupStats {
	a := h.groups[group]
	if a == nil {
		a = &groupStats{allowance: allowance}
	}
	if group != "" {
		h.groups[group] = a
	}
	return a
}

func (h *hostTraps) charge(a *groupStats) {
	a.allowance--
	a.wasted++
	h.hasDropped = h.hasDropped || a.allowance <= 0
}

// isAmongArticles is true if most of the URLs in a link's group have been new articles.
func (t *Traps) isAmongArticles(lead weburl.URL) bool {
	host := t.hosts[withoutDevicePrefix(lead.Host)]
	if host == nil {
		return false
	}
	stats := host.groups[groupsOf(lead).narrow]
	return stats != nil && 2*stats.articles > stats.requests
}

// leadsOut reports whether a new link on a page counts in favour of one of the page's groups.
func (t *Traps) leadsOut(page weburl.URL, group string, lead weburl.URL) bool {
	theirs := groupsOf(lead)
	var a groupStats
	if host := t.hosts[withoutDevicePrefix(lead.Host)]; host != nil && host.groups[theirs.narrow] != nil {
		a = *host.groups[theirs.narrow]
	}
	if withoutDevicePrefix(lead.Host) == withoutDevicePrefix(page.Host) && group != "" {
		switch group {
		case theirs.narrow:
			return false
		case theirs.broad:
			return a.articles > 0
		}
	}
	return a.articles > 0 || a.requests < fruitlessAfter
}

// Dropped reports whether one of a URL's groups has spent its allowance.
func (t *Traps) Dropped(url weburl.URL) bool {
	return t.leastAllowance(url) <= 0
}

func (t *Traps) leastAllowance(url weburl.URL) int {
	least := firstAllowance
	host := t.hosts[withoutDevicePrefix(url.Host)]
	if host == nil || !host.hasDropped {
		return least
	}
	f := groupsOf(url)
	if own := host.groups[f.narrow]; own != nil && own.articles > 0 { // its neighbours' waste says nothing of it
		f.broad = ""
	}
	for _, group := range []string{f.narrow, f.broad, f.tail} {
		if a := host.groups[group]; a != nil {
			least = min(least, a.allowance)
		}
	}
	return least
}

// check lets a few URLs of a dropped group through as probes. They are chosen by hash, so the answer is repeatable.
func (t *Traps) check(url weburl.URL) Refusal {
	allowance := t.leastAllowance(url)
	if allowance > 0 || xxhash.Sum64String(url.String())%(firstProbeOdds<<min(-allowance, 32)) == 0 {
		return Refusal{}
	}
	return Refusal{reason.Trap, "many URLs like it have given nothing new; " +
		"a few are still tried, and a new article among them reopens the rest"}
}

func checkGrowth(urlPath string) Refusal {
	if isGrowing(urlPath) {
		return Refusal{reason.Trap, "its path repeats itself or is very deep"}
	}
	return Refusal{}
}

func isGrowing(urlPath string) bool {
	depth := strings.Count(urlPath, "/")
	if depth <= maxRepeats || depth > maxSegments {
		return depth > maxSegments
	}
	seen := map[string]int{}
	for segment := range strings.SplitSeq(urlPath, "/") {
		seen[segment]++
		// Short numbers do repeat, as in /2011/11/11/11/.
		if seen[segment] > maxRepeats && (len(segment) > 2 || strings.Trim(segment, digits) != "") {
			return true
		}
	}
	return false
}
