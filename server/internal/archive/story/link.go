package story

import "github.com/furrow/furrow/server/internal/store"

const (
	// leastLikeness is what the reports of one story have on average. Those that share only a subject seldom reach it.
	leastLikeness = 0.21
	// Two groups join only if they are nearly as like each other as the looser is within itself. That keeps apart
	// two events of one kind. Pairs count up to mostCohesion, so that near copies do not shut out all others.
	cohesionShare = 0.7
	mostCohesion  = 0.6
	// sameText is the cosine of two copies of one text, such as a wire report that each paper has trimmed.
	sameText = 0.85
	// sampled is how many reports stand for a story. They come from all of its life, so that it cannot drift for ever.
	sampled = 8
)

// group is a story while new reports are joined to it.
type group struct {
	reports []*vector
	// into is the group that it has become part of, if any.
	into *group
}

// groups go by the id of the story that they began as.
type groups map[int64]*group

func (all groups) of(v *vector) *group {
	if all[v.Story] == nil {
		all[v.Story] = &group{}
	}
	g := all[v.Story]
	for g.into != nil {
		g = g.into
	}
	return g
}

func (all groups) add(v *vector) {
	g := all.of(v)
	g.reports = append(g.reports, v)
}

// link joins the groups of some pairs by average linkage, in rounds that ask for less and less likeness.
func (all groups) link(pairs []pair) (links []store.Link) {
	type comparison struct {
		a, b         *group
		sizeA, sizeB int
	}
	known := map[comparison]float64{}
	for _, level := range [...]float64{0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.32, 0.29, 0.26, 0.23, leastLikeness} {
		for _, p := range pairs {
			a, b := all.of(p.a), all.of(p.b)
			if a == b || p.likeness < level {
				continue
			}
			key := comparison{a, b, len(a.reports), len(b.reports)}
			if _, has := known[key]; !has {
				known[key] = linkage(spread(a.reports), spread(b.reports))
			}
			if known[key] >= level {
				b.reports, a.into = append(b.reports, a.reports...), b
				links = append(links, store.Link{A: p.a.ID, B: p.b.ID})
			}
		}
	}
	for _, p := range pairs {
		if all.of(p.a) == all.of(p.b) && cosine(p.a, p.b) >= sameText {
			links = append(links, store.Link{A: p.a.ID, B: p.b.ID, SameText: true})
		}
	}
	return links
}

// linkage is the mean likeness between two groups, or zero if each is clearly a story by itself.
func linkage(a, b []*vector) float64 {
	mean := 0.0
	for _, x := range a {
		for _, y := range b {
			mean += likeness(x, y) / float64(len(a)*len(b))
		}
	}
	if mean < cohesionShare*min(cohesion(a), cohesion(b)) {
		return 0
	}
	return mean
}

// cohesion is the mean likeness within a group, and zero for a single report.
func cohesion(reports []*vector) (mean float64) {
	for i, x := range reports {
		for _, y := range reports[:i] {
			mean += min(likeness(x, y), mostCohesion) / float64(len(reports)*(len(reports)-1)/2)
		}
	}
	return mean
}

// spread picks a sample evenly from the first item to the last.
func spread[T any](items []T) []T {
	if len(items) <= sampled {
		return items
	}
	picked := make([]T, sampled)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(sampled-1)]
	}
	return picked
}
