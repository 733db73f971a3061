package store

import (
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// bulkConditions is conditions for a query that tries many articles. Looking up an article's labels is slow,
// so its site decides wherever all of that site's seeds agree.
func (s *Store) bulkConditions(filter *furrowv1.ArticleFilter) (where string, args []any, _ error) {
	if len(filter.GetLabels()) == 0 {
		where, args = conditions(filter)
		return where, args, nil
	}
	having, lacking, err := s.sitesByLabels(filter.GetCrawl(), filter.GetLabels())
	if err != nil || len(having) == 0 {
		return ` AND false`, nil, err
	}
	rest := proto.CloneOf(filter)
	if !rest.GetFirstReports() { // which asks about the labels of other articles too
		rest.Labels = nil
	}
	where, args = conditions(rest)
	always, never := onlyIn(having, lacking), onlyIn(lacking, having)
	if filter.GetCrawl() == "" { // another crawl may have the site without any label
		always, never = []string{}, []string{}
	}
	const byLabels = ` AND CASE WHEN v.site` + amongIDs + `THEN false WHEN v.site` + amongIDs + `THEN true
		ELSE labels_match(` + articleLabels + `, ?) END`
	return byLabels + where, append([]any{record{never}, record{always}, record{filter.GetLabels()}}, args...), nil
}

// sitesByLabels gives the sites on which some pages have the wanted labels, and those on which some lack them.
// It reads only the scopes of seeds and of whole sites, since those between them follow from these.
func (s *Store) sitesByLabels(crawl string, wanted Labels) (having, lacking map[string]bool, err error) {
	having, lacking = map[string]bool{}, map[string]bool{}
	_, err = collect(s.readers, func(row scanner) (site string, _ error) {
		var matches bool
		err := row.Scan(&site, &matches)
		if strings.Contains(site, "://") {
			seed, _ := weburl.Parse(site) // it was stored from a URL
			site = seed.Site()
		}
		if matches {
			having[site] = true
		} else {
			lacking[site] = true
		}
		return site, err
	}, `SELECT scope, labels_match(labels, ?1) FROM crawls c CROSS JOIN labels ON crawl_id = c.id
		WHERE ?2 IN ('', c.name) AND (scope GLOB '*://*/*' OR scope NOT GLOB '*://*')`, record{wanted}, crawl)
	return having, lacking, err
}

func onlyIn(these, others map[string]bool) []string {
	sites := []string{}
	for site := range these {
		if !others[site] {
			sites = append(sites, site)
		}
	}
	return sites
}
