package linkgraph

import "github.com/furrow/furrow/server/internal/store"

const (
	damping            = 0.85
	pageRankIterations = 40
)

// PageRanks computes PageRank by power iteration over the fetched pages and the
// URLs that they link to, as Cho, Garcia-Molina and Page order a crawl.
// Those without known links pass their rank to all alike. The ranks sum to 1.
func PageRanks(graph []store.Node) map[int64]float64 {
	index := map[int64]int{}
	indexOf := func(id int64) int {
		i, known := index[id]
		if !known {
			i, index[id] = len(index), len(index)
		}
		return i
	}
	edges := make([][]int, len(graph))
	for _, node := range graph {
		indexOf(node.ID)
	}
	for from, node := range graph {
		for _, id := range node.Links {
			edges[from] = append(edges[from], indexOf(id))
		}
	}

	rank, next := make([]float64, len(index)), make([]float64, len(index))
	for range pageRankIterations + 1 {
		clear(next)
		passed := 0.0
		for from, targets := range edges {
			for _, to := range targets {
				share := damping * rank[from] / float64(len(targets))
				next[to], passed = next[to]+share, passed+share
			}
		}
		for i := range next {
			next[i] += (1 - passed) / float64(len(next))
		}
		rank, next = next, rank
	}
	ranks := make(map[int64]float64, len(index))
	for id, i := range index {
		ranks[id] = rank[i]
	}
	return ranks
}
