package store

import (
	"cmp"
	"iter"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (t *Tx) setLinks(urlID int64, targets []int64) {
	t.exec(`INSERT OR REPLACE INTO links VALUES (?, ?)`, urlID, idList(targets))
}

// Links returns the ids of the URLs that a page links to.
func (r records) Links(urlID int64) ([]int64, error) {
	return first(read(r, scanValue[idList], `SELECT targets FROM links WHERE url_id = ?`, urlID))
}

// Node is a fetched page of the link graph.
type Node struct {
	ID    int64
	Links []int64
}

// Graph lists the pages of a crawl that have links.
func (r records) Graph() ([]Node, error) {
	return read(r, func(row scanner) (node Node, err error) {
		err = row.Scan(&node.ID, (*idList)(&node.Links))
		return node, err
	}, `SELECT url_id, targets FROM links CROSS JOIN urls ON id = url_id WHERE crawl_id = ?`, r.crawlID)
}

// setRank stores a waiting URL's credit,
// and makes that its priority unless the priority is outside the range of scores.
func (t *Tx) setRank(urlID int64, rank float64) {
	t.exec(`UPDATE urls SET credit = ?1, priority = iif(priority BETWEEN 0 AND 1, ?1, priority)
		WHERE id = ?2 AND reason = 1`, rank, urlID)
}

// Edges yields the links of each of a crawl's pages. An error ends it.
func (s *Store) Edges(crawl *Crawl) iter.Seq2[[]*furrowv1.Edge, error] {
	type page struct {
		Node
		url string
	}
	pages := inSteps(0, func(p page) int64 { return p.ID }, func(after int64) ([]page, error) {
		return collect(s.readers, func(row scanner) (p page, err error) {
			err = row.Scan(&p.ID, &p.url, (*idList)(&p.Links))
			return p, err
		}, `SELECT id, origin || path, targets FROM links CROSS JOIN full_urls ON id = url_id
			WHERE url_id > ? AND crawl_id = ? ORDER BY url_id LIMIT 100`, after, crawl.ID)
	})
	return func(yield func([]*furrowv1.Edge, error) bool) {
		for p, err := range pages {
			targets, readErr := s.Committed(crawl.ID).URLs(p.Links...)
			edges := make([]*furrowv1.Edge, len(targets))
			for i, u := range targets {
				edges[i] = &furrowv1.Edge{
					Crawl: crawl.Name, Source: p.url, Target: u.Candidate.GetUrl(), TargetReason: u.Reason,
				}
			}
			if err = cmp.Or(err, readErr); !yield(edges, err) || err != nil {
				return
			}
		}
	}
}
