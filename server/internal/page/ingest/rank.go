package ingest

import (
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/linkgraph"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
)

// menuPriority is for the links in the menus of a hit, which are most of its links and seldom its best.
// They wait for a round of rescoring.
const menuPriority = 0.05

// rank orders a page's links if the strategy goes by the graph. Otherwise it picks those that the scorer has to rank.
func (p page) rank() {
	open := frontier.OnlyOpen(p.change.URLs)
	if strategy := p.Rules.Settings().GetStrategy(); settings.IsLinkStrategy(strategy) {
		outdegree := max(len(p.change.Page.Links), 1)
		expansion := linkgraph.Expansion{Page: p.entry, Links: open, Outdegree: outdegree, Step: p.Spent.Requests}
		linkgraph.Order(strategy, expansion)
		return
	}
	isHit := p.entry.Depth() > 0 && p.entry.Reason == reason.Delivered
	for _, u := range open {
		sightings := u.Candidate.GetSightings()
		if isHit && !u.Stored && len(sightings) == 1 && isMenu(sightings[0].GetPlace()) {
			u.Priority = menuPriority
		} else {
			p.change.Unranked = append(p.change.Unranked, u)
		}
	}
}
