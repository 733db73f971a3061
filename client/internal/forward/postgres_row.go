package forward

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// column is one of the articles' table, with an article's value for it.
type column struct {
	name, kind string
	value      any
}

// laterColumns is how many of the last columns a table of release 0.2 lacks, besides uid.
const laterColumns = 4

func columnsOf(e *event) []column {
	a := e.GetArticle()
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
		{"duplicate_of", "text", textOrNull(a.GetDuplicateOf())},
		{"duplicate_of_uid", "text", textOrNull(e.GetRelations().GetDuplicateOf())},
		{"story", "text", textOrNull(e.GetRelations().GetStory())},
		{"labels", "jsonb", asJSON(a.GetLabels())},
		{"published_time_known", "boolean", a.GetPublishedTimeKnown()},
	}
}

func definitions(columns []column) (all []string) {
	for _, c := range columns {
		all = append(all, c.name+" "+c.kind)
	}
	return all
}

func createArticles(table string) string {
	all := strings.Join(definitions(columnsOf(nil)), ", ")
	return fmt.Sprintf("CREATE TABLE %[1]s (%[2]s); CREATE INDEX ON %[1]s (story)", table, all)
}

func addLaterColumns(table string) string {
	all := definitions(columnsOf(nil))
	later := strings.Join(all[len(all)-laterColumns:], ", ADD ")
	return fmt.Sprintf("ALTER TABLE %[1]s ADD %[2]s; CREATE INDEX ON %[1]s (story)", table, later)
}

// changeRows applies events of different articles, so their order makes no difference.
func changeRows(table string, events []*event) *pgx.Batch {
	var uids, ids, retracted []string
	var found []*time.Time
	var kept []*event
	mergedInto := map[string]string{}
	for _, e := range events {
		a := e.GetArticle()
		uids, ids = append(uids, a.GetUid()), append(ids, a.GetId())
		found = append(found, timeOrNull(a.GetFirstSeenAt()))
		if isRetraction(e) {
			retracted = append(retracted, a.GetUid())
		} else {
			kept = append(kept, e)
		}
		for _, merged := range e.GetRelations().GetMergedStories() {
			mergedInto[merged] = e.GetRelations().GetStory()
		}
	}
	batch := &pgx.Batch{}
	// The time tells an article's row in an upgraded table from that of another database's with the same id.
	batch.Queue(`UPDATE `+table+` t SET uid = e.uid FROM unnest($1::text[], $2::text[], $3::timestamptz[])
		AS e (uid, id, found) WHERE t.uid = ANY ($2) AND t.uid = e.id AND t.first_seen_at = e.found`, uids, ids, found)
	if len(retracted) > 0 {
		batch.Queue(`DELETE FROM `+table+` WHERE uid = ANY ($1)`, retracted)
	}
	if len(kept) > 0 {
		statement, values := upsertArticles(table, kept)
		batch.Queue(statement, values...)
	}
	if len(mergedInto) > 0 {
		batch.Queue(`UPDATE `+table+` SET story = $2::jsonb ->> story
			WHERE story = ANY ($1) AND story != $2::jsonb ->> story`,
			slices.Collect(maps.Keys(mergedInto)), asJSON(mergedInto))
	}
	return batch
}

// upsertArticles names its columns, so the user may add others to the table.
func upsertArticles(table string, events []*event) (statement string, values []any) {
	var names, updates, rows []string
	for _, c := range columnsOf(nil) {
		names = append(names, c.name)
		updates = append(updates, c.name+" = excluded."+c.name)
	}
	for _, e := range events {
		places := make([]string, len(names))
		for i, c := range columnsOf(e) {
			values = append(values, c.value)
			places[i] = "$" + strconv.Itoa(len(values))
		}
		rows = append(rows, strings.Join(places, ","))
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s) ON CONFLICT (uid) DO UPDATE SET %s",
		table, strings.Join(names, ", "), strings.Join(rows, "), ("), strings.Join(updates[1:], ", ")), values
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

func asJSON(texts map[string]string) string {
	clean := map[string]string{}
	for name, value := range texts {
		clean[withoutNUL(name)] = withoutNUL(value)
	}
	text, _ := json.Marshal(clean) // texts cannot fail
	return string(text)
}

func textOrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func timeOrNull(t *timestamppb.Timestamp) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.AsTime())
}
