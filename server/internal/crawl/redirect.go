package crawl

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

const maxRedirects = 10

// followRedirect puts a redirect's target in the frontier with the evidence of
// the link that led here. There it meets the same rules as any other address.
func (r *run) followRedirect(s *settlement, from, to weburl.URL) error {
	entry, address := s.entry, to.Normalize()
	chain := slices.Clone(entry.Candidate.GetRedirects())
	if len(chain) == 0 || wasRead(entry.Reason) {
		chain = []string{from.String()}
	}
	visits := 0
	for _, hop := range chain {
		if earlier, err := weburl.Parse(hop); err == nil && earlier.Normalize() == address {
			visits++
		}
	}
	// Coming back once is how sites set a cookie. Coming back twice is a loop.
	if visits > 1 || len(chain) > maxRedirects {
		entry.Reason, entry.Detail = furrowv1.Reason_REASON_BAD_REDIRECT, fmt.Sprintf("a loop, or more than %d redirects, from %s", maxRedirects, chain[0])
		return nil
	}
	if len(to.String()) > int(r.settings.GetMaxUrlLength()) {
		entry.Reason, entry.Detail = furrowv1.Reason_REASON_BAD_REDIRECT, "redirects to an address longer than max_url_length"
		return nil
	}
	if entry.Depth() == 0 {
		s.found.widensScope = r.rules.AddToScope(address) // the seed's site has moved
	}

	target := entry
	if address == entry.Address && wasRead(entry.Reason) {
		return r.hasten(s, entry)
	} else if address != entry.Address {
		known, err := r.lookUp(address)
		if err != nil {
			return err
		}
		if target = known; known == nil {
			target = store.NewURL(address, entry.Depth(), entry.ID)
		}
		s.found.linked = append(s.found.linked, target)
		if entry.Depth() < target.Depth() {
			target.Candidate.Depth, target.ParentID = entry.Depth(), entry.ID
		}
		s.found.changed = append(s.found.changed, target)
		if known == nil {
			target.LeadID, target.Fresh = entry.LeadID, entry.Fresh
		}
		// A later visit may have to pass through pages that set a cookie, as the first one did.
		again := (s.revisit != nil || entry.Fresh) && target.Reason == furrowv1.Reason_REASON_REDIRECTED
		if target.Fresh = target.Fresh || again; visits == 0 && wasRequested(target.Reason) && !again {
			return nil
		}
		if visits > 0 && wasRead(target.Reason) {
			return r.hasten(s, target)
		}
	}
	if len(target.Candidate.GetSightings()) == 0 && target != entry {
		target.Candidate = proto.CloneOf(entry.Candidate)
		target.Candidate.Url = address.String()
	}
	target.Candidate.Redirects = append(chain, to.String()) //nolint:gocritic // chain is a copy
	target.Priority, target.Attempts, target.Credit = redirectPriority, 0, entry.Credit
	target.Candidate.HopsSinceHit = min(target.Candidate.GetHopsSinceHit(), entry.Candidate.GetHopsSinceHit())
	r.admit(target)
	return nil
}
