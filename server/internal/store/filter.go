package store

import furrowv1 "github.com/furrow/furrow/proto/furrow/v1"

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
	and(len(filter.GetLabels()) > 0, `labels_match(`+labels+`, ?)`, record{filter.GetLabels()})
	for _, text := range queriesOf(filter) {
		and(true, `(SELECT search_matches(?, url, headline, text, details) FROM pages WHERE id = `+version+`.page_id)`,
			text)
	}
	return where, args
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
