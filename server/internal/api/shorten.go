package api

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// leastCut is the size up to which a field stays whole.
const leastCut = 4 << 10

// part is a field that can be made smaller, if a reply is too large.
type part struct {
	name string
	// truncated is the truncated_fields of the message that has it.
	truncated *[]string
	size      int
	// shrink takes away about so many bytes, and returns how many are left.
	shrink func(excess int) int
}

// shorten shrinks the largest parts of a reply until it fits, and reports whether it does.
func shorten(reply proto.Message, limit int) bool {
	parts := partsOf(reply)
	for excess := proto.Size(reply) - limit; excess > 0; excess = proto.Size(reply) - limit {
		slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.size, a.size) })
		if len(parts) == 0 || parts[0].size <= leastCut {
			return false
		}
		largest := &parts[0]
		largest.size = largest.shrink(excess)
		if !slices.Contains(*largest.truncated, largest.name) {
			*largest.truncated = append(*largest.truncated, largest.name)
		}
	}
	return true
}

// partsOf finds the articles, crawls and sources of a reply. Anything else that can be large comes in pages.
func partsOf(reply proto.Message) []part {
	switch r := reply.(type) {
	case *furrowv1.GetArticleResponse:
		return append(articleParts(r.GetArticle()), eachPart(r.GetCopies(), articleParts)...)
	case *furrowv1.SearchArticlesResponse:
		return eachPart(r.GetResults(), partsOfArticleIn)
	case *furrowv1.ListSimilarArticlesResponse:
		return eachPart(r.GetNeighbours(), partsOfArticleIn)
	case *furrowv1.ListCrawlsResponse:
		return eachPart(r.GetCrawls(), crawlParts)
	case hasArticle:
		return articleParts(r.GetArticle())
	case interface{ GetArticles() []*furrowv1.Article }:
		return eachPart(r.GetArticles(), articleParts)
	case interface{ GetCrawl() *furrowv1.Crawl }:
		return crawlParts(r.GetCrawl())
	case interface{ GetSources() []*furrowv1.Source }:
		return eachPart(r.GetSources(), sourceParts)
	default:
		return nil
	}
}

type hasArticle interface{ GetArticle() *furrowv1.Article }

func partsOfArticleIn[T hasArticle](item T) []part { return articleParts(item.GetArticle()) }

func eachPart[T any](items []T, partsOf func(T) []part) (parts []part) {
	for _, item := range items {
		parts = append(parts, partsOf(item)...)
	}
	return parts
}

// articleParts has every field that a page can fill, so that no article can stop the stream.
func articleParts(a *furrowv1.Article) []part {
	if a == nil {
		return nil
	}
	return ownedBy(&a.TruncatedFields,
		text("text", &a.Text), text("markdown", &a.Markdown), text("processed_text", &a.ProcessedText),
		text("headline", &a.Headline), text("summary", &a.Summary), text("thumbnail", &a.Thumbnail),
		text("site_name", &a.SiteName), text("section", &a.Section),
		texts("matched_sentences", &a.MatchedSentences), texts("authors", &a.Authors), texts("tags", &a.Tags),
		list("images", &a.Images))
}

// crawlParts are left out whole. Half a list would lose the rest if the settings were written back.
func crawlParts(c *furrowv1.Crawl) []part {
	parts := eachPart(c.GetFlaggedSources(), sourceParts)
	s := c.GetSettings()
	if s == nil {
		return parts
	}
	return append(parts, ownedBy(&c.TruncatedFields,
		texts("settings.seeds", &s.Seeds), list("settings.seed_labels", &s.SeedLabels),
		texts("settings.blocked_domains", &s.BlockedDomains), list("settings.sites", &s.Sites),
		texts("settings.include", &s.Include), texts("settings.exclude", &s.Exclude),
		texts("settings.keywords", &s.Keywords), whole("settings.topic_file", &s.TopicFile, len(s.GetTopicFile())))...)
}

func sourceParts(s *furrowv1.Source) []part {
	return ownedBy(&s.TruncatedFields, list("seeds", &s.Seeds), list("hosts", &s.Hosts))
}

func ownedBy(truncated *[]string, parts ...part) []part {
	for i := range parts {
		parts[i].truncated = truncated
	}
	return parts
}

// text is a field that is cut by at most half at a time, so that several long fields are shortened evenly.
func text(name string, field *string) part {
	return part{name: name, size: len(*field), shrink: func(excess int) int {
		*field = strings.ToValidUTF8((*field)[:max(len(*field)-excess, len(*field)/2)], "")
		return len(*field)
	}}
}

func texts(name string, field *[]string) part {
	size := 0
	for _, item := range *field {
		size += len(item) + itemFraming
	}
	return whole(name, field, size)
}

func list[T proto.Message](name string, field *[]T) part {
	size := 0
	for _, item := range *field {
		size += proto.Size(item) + itemFraming
	}
	return whole(name, field, size)
}

// whole is a field that is either there or left out.
func whole[T any](name string, field *T, size int) part {
	return part{name: name, size: size, shrink: func(int) int {
		*field = *new(T)
		return 0
	}}
}
