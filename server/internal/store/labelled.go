package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// bulkConditions is conditions for a query that tries many articles.
func (s *Store) bulkConditions(filter *furrowv1.ArticleFilter) (where string, args []any, _ error) {
	byLabels, labelArgs, err := s.labelCondition(filter)
	if byLabels != "" && !filter.GetFirstReports() { // which asks about the labels of other articles too
		filter = proto.CloneOf(filter)
		filter.Labels = nil
	}
	where, args = conditions(filter)
	return byLabels + where, append(labelArgs, args...), err
}

// labelCondition gives the SQL, starting with AND, by which the article v has a filter's labels. Looking those up is
// slow, so its site decides wherever all of that site's seeds agree. On a site without a seed, its listing decides.
func (s *Store) labelCondition(filter *furrowv1.ArticleFilter) (where string, args []any, _ error) {
	if len(filter.GetLabels()) == 0 {
		return "", nil, nil
	}
	found, err := s.sitesByLabels(filter.GetCrawl(), filter.GetLabels())
	if err != nil || len(found.having) == 0 {
		return ` AND false`, nil, err
	}
	const (
		ifSiteIn      = ` WHEN v.crawl_id || ' ' || v.site` + amongIDs + `THEN `
		listingLabels = `(SELECT (` + labelsOf + `lead.origin || lead.path)
			FROM urls u CROSS JOIN full_urls lead ON lead.id = u.lead_id WHERE u.id = v.url_id)`
	)
	where = ` AND CASE` + ifSiteIn + `false` + ifSiteIn + `true` + ifSiteIn + `labels_match(` + articleLabels + `, ?)
		ELSE ` + listingLabels + amongIDs + `END`
	return where, []any{
		record{onlyIn(found.lacking, found.having)}, record{onlyIn(found.having, found.lacking)},
		record{onlyIn(found.having, nil)}, record{filter.GetLabels()}, record{slices.Collect(maps.Keys(found.texts))},
	}, nil
}

// labelledSites names each site by its crawl's id, a space, and its own name.
type labelledSites struct {
	// having holds the sites on which some pages have the wanted labels, and lacking those on which some do not.
	having, lacking map[string]bool
	// texts holds the sets of labels that match, as they are stored.
	texts map[string]bool
}

// sitesByLabels reads only the scopes of seeds and of whole sites, since those between them follow from these.
func (s *Store) sitesByLabels(crawl string, wanted Labels) (labelledSites, error) {
	found := labelledSites{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	_, err := collect(s.readers, func(row scanner) (site string, _ error) {
		var crawlID int64
		var text string
		var matches bool
		err := row.Scan(&crawlID, &site, &text, &matches)
		if strings.Contains(site, "://") {
			seed, _ := weburl.Parse(site) // it was stored from a URL
			site = seed.Site()
		}
		site = fmt.Sprintf("%d %s", crawlID, site)
		if matches {
			found.having[site], found.texts[text] = true, true
		} else {
			found.lacking[site] = true
		}
		return site, err
	}, `SELECT c.id, scope, labels, labels_match(labels, ?1) FROM crawls c CROSS JOIN labels ON crawl_id = c.id
		WHERE ?2 IN ('', c.name) AND (scope GLOB '*://*/*' OR scope NOT GLOB '*://*')`, record{wanted}, crawl)
	return found, err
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
