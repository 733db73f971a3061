package render

import (
	"slices"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxTrailPages bounds all the kept states together, in multiples of the limit for one.
const maxTrailPages = 4

type set map[string]bool

// add adds items, and returns how many of them were new.
func (s set) add(items ...string) int {
	before := len(s)
	for _, item := range items {
		s[item] = true
	}
	return len(s) - before
}

// trail keeps the fewest states that show every link, and the URLs that were reached.
type trail struct {
	states []State
	routes []weburl.URL
	links  set
	// lastLinks are those of the last state.
	lastLinks []string
}

func (t *trail) addRoute(page weburl.URL, raw string) {
	if route, err := weburl.Parse(raw); err == nil && route != page && !slices.Contains(t.routes, route) {
		t.routes = append(t.routes, route)
	}
}

// addState replaces the last state if this one has all its links, as after "load more".
func (t *trail) addState(state State, links []string, pageLimit int64) error {
	kept := t.states
	shown := set{}
	shown.add(links...)
	if len(kept) > 0 && shown.add(t.lastLinks...) == 0 {
		kept = kept[:len(kept)-1]
	}
	size := len(state.HTML)
	for _, s := range kept {
		size += len(s.HTML)
	}
	if int64(size) > maxTrailPages*pageLimit {
		return ErrTooLarge
	}
	t.states = append(t.states[:len(kept)], state)
	t.lastLinks = links
	return nil
}
