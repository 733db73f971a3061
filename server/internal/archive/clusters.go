package archive

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/cluster"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// MaxItems bounds the time and memory of one clustering or digest.
	MaxItems       = 200_000
	defaultMinSize = 2
	defaultMembers = 20
)

// Clusters groups the newest articles or pages, up to a limit. The request's filter must have been checked.
func Clusters(
	ctx context.Context, db *store.Store, req *furrowv1.ListClustersRequest, limit int,
) (*furrowv1.ClusterTree, []*furrowv1.Cluster, error) {
	all := &items{whole: &furrowv1.ClusterTree{}, limit: limit}
	group := all.stories
	if req.GetKind() == furrowv1.ClusterKind_CLUSTER_KIND_TEMPLATES {
		group = all.templates
	}
	groups, err := group(ctx, db, req)
	all.whole.ItemCount = int32(len(all.members))
	return all.whole, all.describe(groups, req), err
}

// items are the articles or pages that are grouped, the newest first.
type items struct {
	members []*furrowv1.ClusterMember
	// storyIDs go by member. Pages have none.
	storyIDs []int64
	// words holds the texts from which clusters are labelled.
	words cluster.Corpus
	whole *furrowv1.ClusterTree
	limit int
}

func (all *items) isFull() bool {
	all.whole.Truncated = len(all.members) == all.limit
	return all.whole.GetTruncated()
}

// describe takes the largest group first.
func (all *items) describe(groups []cluster.Group, req *furrowv1.ListClustersRequest) (clusters []*furrowv1.Cluster) {
	for _, group := range groups {
		if len(group.Members) < int(cmp.Or(req.GetMinSize(), defaultMinSize)) {
			break
		}
		c := &furrowv1.Cluster{
			Terms:      all.words.Label(group.Members),
			Size:       int32(len(group.Members)),
			Similarity: inMeasure(req.GetMeasure(), group.Similarity),
		}
		if all.storyIDs != nil {
			c.Id = strconv.FormatInt(all.storyIDs[group.Members[0]], 10)
		}
		for _, member := range group.Members[:min(c.GetSize(), cmp.Or(req.GetMaxMembers(), defaultMembers))] {
			c.Members = append(c.Members, all.members[member])
		}
		clusters = append(clusters, c)
	}
	return clusters
}

func (all *items) stories(
	ctx context.Context, db *store.Store, req *furrowv1.ListClustersRequest,
) (groups []cluster.Group, _ error) {
	if err := catchUp(ctx, db); err != nil {
		return nil, err
	}
	members, err := db.Members(req.GetFilter(), store.Span{}, all.limit+1)
	places := map[int64]int{}
	for i, m := range members {
		if all.isFull() {
			break
		}
		all.members = append(all.members, &furrowv1.ClusterMember{
			Url: m.URL, ArticleId: strconv.FormatInt(m.ID, 10), Headline: m.Headline,
		})
		all.storyIDs = append(all.storyIDs, m.Story)
		all.words.Add(m.Headline, m.Language)
		if _, met := places[m.Story]; !met {
			places[m.Story] = len(groups)
			groups = append(groups, cluster.Group{})
		}
		group := &groups[places[m.Story]]
		group.Members = append(group.Members, int32(i))
	}
	slices.SortStableFunc(groups, func(a, b cluster.Group) int { return len(b.Members) - len(a.Members) })
	return groups, err
}

func (all *items) templates(
	ctx context.Context, db *store.Store, req *furrowv1.ListClustersRequest,
) ([]cluster.Group, error) {
	sets, err := all.readLayouts(ctx, db, req.GetFilter())
	if err != nil {
		return nil, err
	}
	tree, err := cluster.Grow(ctx, sets)
	if err != nil {
		return nil, err
	}
	levels, err := tree.Levels(ctx)
	if err != nil {
		return nil, err
	}
	cut := cluster.Shortest(levels)
	if req.Level != nil {
		cut = req.GetLevel()
		if req.GetMeasure() == furrowv1.SimilarityMeasure_SIMILARITY_MEASURE_DICE {
			cut = cluster.Jaccard(cut)
		}
	}
	all.whole.Level = inMeasure(req.GetMeasure(), cut)
	for _, level := range levels {
		all.whole.Levels = append(all.whole.Levels, &furrowv1.ClusterLevel{
			Level:           inMeasure(req.GetMeasure(), level.Similarity),
			Groups:          int32(level.Groups),
			DescriptionBits: level.Bits,
		})
	}
	return tree.Cut(cut), nil
}

func (all *items) readLayouts(
	ctx context.Context, db *store.Store, filter *furrowv1.ArticleFilter,
) (sets []cluster.Set, _ error) {
	for layout, err := range db.Layouts(filter.GetCrawl(), filter.GetSite()) {
		if err = cmp.Or(err, ctx.Err()); err != nil || all.isFull() {
			return sets, err
		}
		all.members = append(all.members, &furrowv1.ClusterMember{Url: layout.URL})
		sets = append(sets, cluster.LayoutSet(layout.Signature))
		_, url, _ := strings.Cut(layout.URL, "://")
		all.words.Add(strings.TrimPrefix(url, "www."), "")
	}
	return sets, nil
}
