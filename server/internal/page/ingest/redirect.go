package ingest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const maxRedirects = 10

// redirect is one hop of a chain.
type redirect struct {
	page
	// to is the target as the site gave it.
	to weburl.URL
	// chain holds the URL first asked for, and each target before this one.
	// returns counts how often the target is in it.
	chain   []string
	returns int
}

// followRedirect puts a redirect's target in the frontier with the evidence of the link that
// led here. There it meets the same rules as any other URL. It says so if the redirect is a bad one.
func followRedirect(p page) (problem string) {
	r := redirect{page: p, to: p.Result.Redirect, chain: p.entry.Candidate.GetRedirects()}
	if len(r.chain) == 0 || p.Planned {
		r.chain = []string{p.Target.String()}
	}
	url := r.to.Normalize()
	r.returns, problem = checkRedirect(r.chain, r.to, p.Rules)
	switch {
	case problem != "":
		return problem
	case url != p.entry.Location:
		r.toOther(url)
	case reason.WasRead(p.entry.Reason):
		r.repeatVisit(p.entry)
	default:
		r.enqueue(p.entry)
	}
	return ""
}

// checkRedirect counts how often a target is in the chain that led to it, and says so if it may not be followed.
func checkRedirect(chain []string, to weburl.URL, rules *admission.Rules) (returns int, problem string) {
	url := to.Normalize()
	for _, hop := range chain {
		if earlier, err := weburl.Parse(hop); err == nil && earlier.Normalize() == url {
			returns++
		}
	}
	switch {
	case returns > 1 || len(chain) > maxRedirects: // coming back once is how sites set a cookie
		problem = fmt.Sprintf("a loop, or more than %d redirects, from %s", maxRedirects, chain[0])
	case to.Len() > int(rules.Settings().GetMaxUrlLength()):
		problem = "redirects to a URL longer than max_url_length"
	}
	return returns, problem
}

func (r redirect) toOther(url weburl.URL) {
	entry := r.entry
	if entry.Depth() == 0 && !r.Rules.InScope(url) { // the seed's site has moved
		r.change.NewScope = &url
		r.change.RecheckAfter = new(int64(0))
	}
	target := r.urlOrNew(url, entry.Depth(), entry.ID)
	if !target.Stored {
		target.LeadID, target.Fresh = entry.LeadID, entry.Fresh
		if entry.Depth() > 0 && r.hasExpired(url) {
			setReason(target, reason.Expired, "")
		}
	}
	if entry.Depth() < target.Depth() {
		target.Candidate.Depth, target.ParentID = entry.Depth(), entry.ID
		if target.Depth() == 0 {
			r.standIn(target)
		}
	}
	target.Flags |= entry.Flags & (store.Listed | store.Announced | store.Probe | store.InFeed | store.NamedAsPost)
	if r.mayComeBack(url) && !target.Flags.Has(store.Listed|store.Announced) {
		target.Flags |= store.PassedThrough
	}
	r.link(target.ID)
	r.save(target)
	// A later visit may have to pass through pages that set a cookie, as the first one did.
	again := (r.Planned || entry.Fresh) && target.Reason == reason.Redirected
	target.Fresh = target.Fresh || again
	switch {
	case target.Reason == reason.Expired:
	case r.returns == 0 && reason.WasRequested(target.Reason) && !again:
	case r.returns > 0 && reason.WasRead(target.Reason):
		r.repeatVisit(target)
	default:
		if len(target.Candidate.GetSightings()) == 0 {
			target.Candidate = entry.Clone().Candidate
			target.Candidate.Url = url.String()
		} else if hasOnlyOldEntries(target) { // the link that led here is a link to it too
			sightings := slices.Concat(entry.Candidate.GetSightings(), target.Candidate.GetSightings())
			target.Candidate.Sightings = sightings[:min(len(sightings), maxSightings)]
		}
		r.enqueue(target)
		r.passOnFeedText(target)
	}
	r.noteMove(target)
}

// mayComeBack is true of a temporary redirect out of scope that looks like a trip for a cookie: its parameters say
// where to return. A counter of clicks has its target in its own parameters instead.
func (r redirect) mayComeBack(url weburl.URL) bool {
	isCounter := strings.Contains(r.entry.Location.Query, url.Site())
	return !r.Result.MovedForGood() && r.entry.Depth() > 0 && !r.Rules.InScope(url) && url.Query != "" && !isCounter
}

// endPassage drops the page at which a redirect out of scope has ended. Many of those close the way as a trap.
func (v firstVisit) endPassage() {
	v.entry.Flags &^= store.PassedThrough
	setReason(v.entry, reason.OutOfScope, "")
	v.change.Yield = &admission.Yield{URL: v.entry.Location, Gain: admission.Nothing}
}

func (r redirect) enqueue(target *store.URL) {
	target.Candidate.Redirects = slices.Concat(r.chain, []string{r.to.String()})
	target.Candidate.HopsSinceHit = min(target.Candidate.GetHopsSinceHit(), r.entry.Candidate.GetHopsSinceHit())
	target.Priority = frontier.RedirectPriority
	target.Attempts = 0
	target.Credit = r.entry.Credit
	r.admit(target)
}

// repeatVisit has a page asked for again at once after a round of redirects, which is how a site renews a cookie.
// If the repeat is redirected too, the page waits as any other that fails.
func (r redirect) repeatVisit(u *store.URL) {
	visits := r.revisitOf(u.ID)
	if visits != nil && visits.Failures == 1 && !visits.DueAt.IsZero() {
		visits.DueAt = r.Started
		r.saveRevisit(visits)
	}
}
