package settings

import "slices"

// The strategies that order URLs by their links alone. All others are the scorer's.
const (
	BFS           = "bfs"
	DFS           = "dfs"
	PathAscending = "path-ascending"
	PageRank      = "pagerank"
	OPIC          = "opic"
)

// LinkStrategies lists them.
func LinkStrategies() []string {
	return []string{BFS, DFS, PathAscending, PageRank, OPIC}
}

// IsLinkStrategy reports whether a strategy is one of them.
func IsLinkStrategy(strategy string) bool {
	return slices.Contains(LinkStrategies(), strategy)
}
