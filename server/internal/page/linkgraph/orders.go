// Package linkgraph holds the strategies that order URLs by their links alone, whatever the topic.
package linkgraph

import (
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Expansion is a fetched page with its links.
type Expansion struct {
	Page *store.URL
	// Links are those that the page changed, in its own order, of Outdegree in all.
	Links     []*store.URL
	Outdegree int
	// Step counts the crawl's requests.
	Step int64
}

// Order gives a page's links their priorities under a graph strategy.
func Order(strategy string, e Expansion) {
	for i, u := range e.Links {
		switch strategy {
		case settings.DFS: // a stack: the latest page's links go on top, its first link topmost
			const maxSteps = 1 << 32
			u.Priority = (float64(e.Step) - float64(i)/float64(len(e.Links))) / maxSteps
		case settings.OPIC: // Abiteboul, Preda and Cobena: a fetched page shares out its cash
			u.Credit += e.Page.Credit / float64(e.Outdegree)
			Reorder(strategy, u)
		case settings.PageRank: // an estimate, until the next full computation
			u.Credit += damping * e.Page.Credit / float64(e.Outdegree)
			Reorder(strategy, u)
		case settings.PathAscending:
			if isAncestor(u.Location, e.Page.Location) { // the nearest first
				u.Priority = 1 - 0.4/float64(strings.Count(u.Location.Path, "/"))
			} else {
				u.Priority = max(u.Priority, byDepth(u))
			}
		default:
			Reorder(strategy, u)
		}
	}
}

// Reorder gives a URL the priority that follows from its own record, as when a crawl changes its strategy.
func Reorder(strategy string, u *store.URL) {
	switch strategy {
	case settings.OPIC, settings.PageRank:
		u.Priority = min(u.Credit, 1)
	case settings.DFS:
		u.Priority = 0
	default:
		u.Priority = byDepth(u)
	}
}

func byDepth(u *store.URL) float64 {
	return 1 / float64(2+u.Depth())
}

// Ancestors gives a link to each folder above a URL, which is how
// Cothey's path-ascending crawler finds pages that nothing links to.
func Ancestors(page weburl.URL) (links []job.Link) {
	for end := len(page.Path); end > 0; {
		end = strings.LastIndexByte(page.Path[:end], '/')
		if folder := (weburl.URL{Scheme: page.Scheme, Host: page.Host, Path: page.Path[:end+1]}); folder != page {
			link := &furrowv1.Link{Place: furrowv1.LinkPlace_LINK_PLACE_NAVIGATION}
			links = append(links, job.Link{Link: link, Target: folder})
		}
	}
	return links
}

func isAncestor(folder, page weburl.URL) bool {
	isFolder := folder.Query == "" && strings.HasSuffix(folder.Path, "/")
	return folder.Origin() == page.Origin() && isFolder && strings.HasPrefix(page.Path, folder.Path)
}
