package store

import (
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// conditions gives the SQL, starting with AND, by which the article v of the crawl c passes a filter.
func conditions(filter *furrowv1.ArticleFilter) (where string, args []any) {
	return conditionsOn("v", filter)
}

// passes is true in SQL if a version of the article v is on topic and passes the filter.
// The version is v itself, or an event, which stands for the article as it was before.
func passes(version string, filter *furrowv1.ArticleFilter) (condition string, args []any) {
	where, args := conditionsOn(version, filter)
	return `(` + version + `.relevant` + where + `)`, args
}

func conditionsOn(version string, filter *furrowv1.ArticleFilter) (where string, args []any) {
	and := func(applies bool, condition string, arg any) {
		if applies {
			where, args = where+" AND "+condition, append(args, arg)
		}
	}
	date := `coalesce(` + version + `.published_at, v.seen_at)`
	labels := articleLabels
	if version != "v" {
		labels = `coalesce(` + version + `.labels, ` + labels + `)`
	}
	and(filter.GetCrawl() != "", `c.name = ?`, filter.GetCrawl())
	and(filter.GetSite() != "", version+`.site = ?`, filter.GetSite())
	and(filter.GetCategory() != "", version+`.category = ?`, filter.GetCategory())
	and(filter.GetSince() != nil, date+` >= ?`, filter.GetSince().AsTime().UnixMicro())
	and(filter.GetUntil() != nil, date+` < ?`, filter.GetUntil().AsTime().UnixMicro())
	and(filter.GetMinRelevance() > 0, version+`.relevance >= ?`, filter.GetMinRelevance())
	and(!filter.GetIncludeDuplicates(), version+`.duplicate_of = ?`, 0)
	and(filter.GetStory() != "", isInStory, filter.GetStory())
	and(len(filter.GetLabels()) > 0, `labels_match(`+labels+`, ?)`, record{filter.GetLabels()})
	for _, text := range queriesOf(filter) {
		and(true, `(SELECT search_matches(?, url, headline, text, details) FROM pages WHERE id = `+version+`.page_id)`,
			text)
	}
	if filter.GetFirstReports() {
		condition, more := isFirstReport(filter)
		where, args = where+" AND "+condition, append(args, more...)
	}
	return where, args
}

// isInStory takes the id of a story or of one of its articles.
const isInStory = `v.id IN (SELECT r.id FROM (SELECT CAST(? AS INTEGER) AS id) given CROSS JOIN reports r
	ON r.story = coalesce((SELECT story FROM reports WHERE id = given.id), given.id))`

// isFirstReport is true in SQL unless an article of the same story came earlier and passes the rest of the filter.
func isFirstReport(filter *furrowv1.ArticleFilter) (condition string, args []any) {
	rest := proto.CloneOf(filter)
	rest.FirstReports = false
	earlierPasses, args := passes("v", rest) // within the innermost query, v is the earlier article
	return `NOT EXISTS (SELECT 1 FROM reports own CROSS JOIN reports earlier
		WHERE own.id = v.id AND earlier.story = own.story AND earlier.seq < own.seq
			AND EXISTS (SELECT 1 FROM verdicts v` + withCrawl + `
				WHERE v.id = earlier.id AND ` + earlierPasses + `))`, args
}

// queriesOf gives the parts of a filter that ask about the page itself, the quicker first.
func queriesOf(filter *furrowv1.ArticleFilter) (queries []string) {
	if filter.GetLanguage() != "" {
		queries = append(queries, "language:"+filter.GetLanguage())
	}
	if filter.GetMatch() != "" {
		queries = append(queries, filter.GetMatch())
	}
	return queries
}
