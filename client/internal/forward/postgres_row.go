package forward

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// column is one of the articles' table, with an article's value for it.
type column struct {
	name, kind string
	value      any
}

func columnsOf(a *furrowv1.Article) []column {
	var duplicateOf *string
	if a.GetDuplicateOf() != "" {
		duplicateOf = new(a.GetDuplicateOf())
	}
	return []column{
		{"uid", "text PRIMARY KEY", a.GetUid()},
		{"id", "text", a.GetId()},
		{"revision", "integer", a.GetRevision()},
		{"crawl", "text", withoutNUL(a.GetCrawl())},
		{"url", "text", withoutNUL(a.GetUrl())},
		{"site", "text", withoutNUL(a.GetSite())},
		{"site_name", "text", withoutNUL(a.GetSiteName())},
		{"headline", "text", withoutNUL(a.GetHeadline())},
		{"summary", "text", withoutNUL(a.GetSummary())},
		{"text", "text", withoutNUL(a.GetText())},
		{"markdown", "text", withoutNUL(a.GetMarkdown())},
		{"thumbnail", "text", withoutNUL(a.GetThumbnail())},
		{"authors", "text[]", allWithoutNUL(a.GetAuthors())},
		{"section", "text", withoutNUL(a.GetSection())},
		{"tags", "text[]", allWithoutNUL(a.GetTags())},
		{"language", "text", withoutNUL(a.GetLanguage())},
		{"published_at", "timestamptz", timeOrNull(a.GetPublishedAt())},
		{"modified_at", "timestamptz", timeOrNull(a.GetModifiedAt())},
		{"first_seen_at", "timestamptz", timeOrNull(a.GetFirstSeenAt())},
		{"edited_at", "timestamptz", timeOrNull(a.GetEditedAt())},
		{"category", "text", withoutNUL(a.GetCategory())},
		{"relevance", "double precision", a.GetRelevance()},
		{"score", "double precision", a.GetScore()},
		{"matched_terms", "text[]", allWithoutNUL(a.GetMatchedTerms())},
		{"partial", "boolean", a.GetPartial()},
		{"duplicate_of", "text", duplicateOf},
	}
}

func createArticles(table string) string {
	var definitions []string
	for _, c := range columnsOf(nil) {
		definitions = append(definitions, c.name+" "+c.kind)
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", table, strings.Join(definitions, ", "))
}

// upsertArticle names its columns, so the user may add others to the table.
func upsertArticle(table string, article *furrowv1.Article) (statement string, values []any) {
	var names, places, updates []string
	for i, c := range columnsOf(article) {
		names = append(names, c.name)
		places = append(places, fmt.Sprint("$", i+1))
		updates = append(updates, c.name+" = excluded."+c.name)
		values = append(values, c.value)
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s) ON CONFLICT (uid) DO UPDATE SET %s",
		table, strings.Join(names, ", "), strings.Join(places, ", "), strings.Join(updates[1:], ", ")), values
}

// withoutNUL replaces the one character that PostgreSQL's text cannot hold.
func withoutNUL(text string) string {
	return strings.ReplaceAll(text, "\x00", "\uFFFD")
}

func allWithoutNUL(texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = withoutNUL(text)
	}
	return all
}

func timeOrNull(t *timestamppb.Timestamp) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.AsTime())
}
