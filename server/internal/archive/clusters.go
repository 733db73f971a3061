package archive

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/cluster"
	"github.com/furrow/furrow/server/internal/store"
)

const (
	// MaxItems bounds the time and memory of one clustering.
	MaxItems       = 200_000
	defaultMinSize = 2
	defaultMembers = 20
)

// items are the articles or pages to be grouped, the newest first.
type items struct {
	members []*furrowv1.ClusterMember
	// sets holds the layouts of pages.
	sets []cluster.Set
	// words holds the texts from which clusters are labelled.
	words     cluster.Corpus
	limit     int
	truncated bool
}

// Clusters groups the newest articles or pages, up to a limit. The request's filter must have been checked.
func Clusters(
	ctx context.Context, db *store.Store, req *furrowv1.ListClustersRequest, limit int,
) (*furrowv1.ClusterTree, []*furrowv1.Cluster, error) {
	all := &items{limit: limit}
	read, grow, defaultLevel := all.readStories, all.words.Stories, cluster.StoryLevel
	if req.GetKind() == furrowv1.ClusterKind_CLUSTER_KIND_TEMPLATES {
		read, grow, defaultLevel = all.readTemplates, all.growTemplates, cluster.Shortest
	}
	if err := read(ctx, db, req.GetFilter()); err != nil {
		return nil, nil, err
	}
	tree, err := grow(ctx)
	if err != nil {
		return nil, nil, err
	}
	levels, err := tree.Levels(ctx)
	if err != nil {
		return nil, nil, err
	}
	cut := defaultLevel(levels)
	if req.Level != nil {
		cut = req.GetLevel()
		if req.GetMeasure() == furrowv1.SimilarityMeasure_SIMILARITY_MEASURE_DICE {
			cut = cluster.Jaccard(cut)
		}
	}
	whole := &furrowv1.ClusterTree{
		Level:     inMeasure(req.GetMeasure(), cut),
		ItemCount: int32(len(all.members)),
		Truncated: all.truncated,
	}
	for _, level := range levels {
		whole.Levels = append(whole.Levels, &furrowv1.ClusterLevel{
			Level:           inMeasure(req.GetMeasure(), level.Similarity),
			Groups:          int32(level.Groups),
			DescriptionBits: level.Bits,
		})
	}
	return whole, all.describe(tree.Cut(cut), req), nil
}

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
		for _, member := range group.Members[:min(c.GetSize(), cmp.Or(req.GetMaxMembers(), defaultMembers))] {
			c.Members = append(c.Members, all.members[member])
		}
		clusters = append(clusters, c)
	}
	return clusters
}

func (all *items) isFull() bool {
	all.truncated = len(all.members) == all.limit
	return all.truncated
}

func (all *items) readStories(ctx context.Context, db *store.Store, filter *furrowv1.ArticleFilter) error {
	for text, err := range db.Texts(filter) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if all.isFull() {
			break
		}
		all.members = append(all.members, &furrowv1.ClusterMember{
			Url:       text.URL,
			ArticleId: strconv.FormatInt(text.ArticleID, 10),
			Headline:  text.Headline,
		})
		all.words.Add(text.Headline, text.Body, text.Language)
	}
	return nil
}

func (all *items) growTemplates(ctx context.Context) (*cluster.Tree, error) {
	return cluster.Grow(ctx, all.sets)
}

func (all *items) readTemplates(ctx context.Context, db *store.Store, filter *furrowv1.ArticleFilter) error {
	for layout, err := range db.Layouts(filter.GetCrawl(), filter.GetSite()) {
		if err = cmp.Or(err, ctx.Err()); err != nil || all.isFull() {
			return err
		}
		all.members = append(all.members, &furrowv1.ClusterMember{Url: layout.URL})
		all.sets = append(all.sets, cluster.LayoutSet(layout.Signature))
		_, url, _ := strings.Cut(layout.URL, "://")
		all.words.Add("", strings.TrimPrefix(url, "www."), "")
	}
	return nil
}
