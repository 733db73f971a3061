package score

import "github.com/furrow/furrow/plugins/sdk"

const (
	maxEdges      = 10_000
	hitsRounds    = 15
	leastEdgesGap = 20
)

// hubs is the distiller of Chakrabarti, van den Berg and Dom: Kleinberg's HITS
// over the latest links to on-topic pages. Pages are known by their hashes.
type hubs struct {
	Edges []edge
	// Scores run from 0 to 1 for the best hub.
	Scores map[uint32]float64
	// Fresh counts the edges since the scores were computed.
	Fresh int
}

type edge struct{ Hub, Authority uint32 }

func (h *hubs) add(page *sdk.Candidate) {
	for _, s := range page.Sightings {
		h.Edges = append(h.Edges, edge{hash(s.ParentURL), hash(page.URL)})
		h.Fresh++
	}
	if h.Fresh >= leastEdgesGap+len(h.Edges)/10 {
		h.Edges, h.Fresh = h.Edges[max(len(h.Edges)-maxEdges, 0):], 0
		h.distil()
	}
}

func (h *hubs) distil() {
	hub := map[uint32]float64{}
	for _, e := range h.Edges {
		hub[e.Hub] = 1
	}
	authority := map[uint32]float64{}
	for range hitsRounds {
		clear(authority)
		for _, e := range h.Edges {
			authority[e.Authority] += hub[e.Hub]
		}
		clear(hub)
		best := 0.0
		for _, e := range h.Edges {
			hub[e.Hub] += authority[e.Authority]
			best = max(best, hub[e.Hub])
		}
		for page := range hub {
			hub[page] /= best
		}
	}
	h.Scores = hub
}
