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
	// A family starts with an allowance of requests that it may waste, and each request that pays adds to it.
	firstAllowance     = 30
	firstTailAllowance = 10
	allowancePerYield  = 5
	// Links into a family are worth nothing once it has had fruitlessAfter requests without an article.
	fruitlessAfter = 100
	// One URL in firstProbeOdds of a dropped family is tried all the same. Each that fails halves that.
	firstProbeOdds = 16
	// maxRemembered bounds the memory. Past it the count starts afresh.
	maxRemembered = 200_000
)

// Gain sorts requests by what they brought.
type Gain int

const (
	// NewArticle is a text that the crawl did not have, on any topic.
	NewArticle Gain = iota
	// WireCopy is a copy of another site's article. The first of each text is no fault of the site's URLs.
	WireCopy
	// NoStory is a page that pays only by its links.
	NoStory
	// Nothing is a dead link, or a copy of a page of the same site.
	Nothing
)

// Yield is what came of one request.
type Yield struct {
	Address weburl.URL
	Gain    Gain
	// Checksum is that of a wire copy's text.
	Checksum uint64
	// Leads are the URLs that a page without a story was the first to show, other than its own feed and further pages.
	Leads []weburl.URL
}

// Traps finds the families of URLs that do not pay, such as calendars, faceted filters and tag pages.
// The zero Traps is ready for use.
type Traps struct {
	hosts      map[string]*hostTraps
	remembered int
}

type hostTraps struct {
	families map[string]*account
	copies   map[uint64]bool
	// hasDropped spares most hosts the work of naming each link's families.
	hasDropped bool
}

// account is one family's. The family is dropped while its allowance is spent.
type account struct{ allowance, requests, articles int }

// Record counts a request.
func (t *Traps) Record(y Yield) {
	host := t.hostOf(y.Address)
	before := len(host.families) + len(host.copies)
	host.record(y, t)
	t.remembered += len(host.families) + len(host.copies) - before
}

func (t *Traps) hostOf(url weburl.URL) *hostTraps {
	if t.hosts == nil || t.remembered >= maxRemembered {
		t.hosts, t.remembered = map[string]*hostTraps{}, 0
	}
	name := twinless(url.Host)
	if t.hosts[name] == nil {
		t.hosts[name] = &hostTraps{families: map[string]*account{}, copies: map[uint64]bool{}}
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
	own := familiesOf(y.Address)
	for _, family := range []string{own.narrow, own.broad} {
		a := h.open(family, firstAllowance)
		a.requests++
		switch {
		case y.Gain == NewArticle:
			a.articles++
			a.allowance = max(a.allowance, 0) + allowancePerYield
		case slices.ContainsFunc(y.Leads, func(lead weburl.URL) bool { return all.leadsOut(y.Address, family, lead) }):
			a.allowance = max(a.allowance, min(max(a.allowance, 0)+allowancePerYield, firstAllowance))
		default:
			h.charge(a)
		}
	}
	// Most tails belong to one story alone, so only those that have failed are remembered.
	if y.Gain == Nothing {
		h.charge(h.open(own.tail, firstTailAllowance))
	} else if a := h.families[own.tail]; a != nil {
		a.allowance = max(a.allowance, 0) + allowancePerYield
	}
}

// open returns a family's account. That of no family is thrown away.
func (h *hostTraps) open(family string, allowance int) *account {
	a := h.families[family]
	if a == nil {
		a = &account{allowance: allowance}
	}
	if family != "" {
		h.families[family] = a
	}
	return a
}

func (h *hostTraps) charge(a *account) {
	a.allowance--
	h.hasDropped = h.hasDropped || a.allowance <= 0
}

// leadsOut reports whether a new link on a page counts in favour of one of the page's families.
func (t *Traps) leadsOut(page weburl.URL, family string, lead weburl.URL) bool {
	theirs := familiesOf(lead)
	var a account
	if host := t.hosts[twinless(lead.Host)]; host != nil && host.families[theirs.narrow] != nil {
		a = *host.families[theirs.narrow]
	}
	if twinless(lead.Host) == twinless(page.Host) && family != "" {
		switch family {
		case theirs.narrow:
			return false
		case theirs.broad:
			return a.articles > 0
		}
	}
	return a.articles > 0 || a.requests < fruitlessAfter
}

// Dropped reports whether one of a URL's families has spent its allowance.
func (t *Traps) Dropped(url weburl.URL) bool {
	return t.leastAllowance(url) <= 0
}

func (t *Traps) leastAllowance(url weburl.URL) int {
	least := firstAllowance
	host := t.hosts[twinless(url.Host)]
	if host == nil || !host.hasDropped {
		return least
	}
	f := familiesOf(url)
	if own := host.families[f.narrow]; own != nil && own.articles > 0 { // its neighbours' waste says nothing of it
		f.broad = ""
	}
	for _, family := range []string{f.narrow, f.broad, f.tail} {
		if a := host.families[family]; a != nil {
			least = min(least, a.allowance)
		}
	}
	return least
}

// check lets a few URLs of a dropped family through. They are chosen by their hashes, so that asking twice is no help.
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
