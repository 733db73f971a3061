package ui

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const sourcesPerPage = 50

type sourcesPage struct {
	Find, Sort string
	Total      int64
	Rows       []sourceRow
	Paging     paging
	// Here is the URL of the list, also in the answer to a poll.
	Here string
	// Typed is what the form that adds sources held when it was refused.
	Typed string
}

type sourceRow struct {
	*furrowv1.Source
	Chart   chart
	Actions []sourceAction
}

func (r *request) allSources() (all []*furrowv1.Source, _ error) {
	for asked := (&furrowv1.ListSourcesRequest{Crawl: r.crawl.GetName(), PageSize: apiPageSize}); ; {
		reply, err := r.api.ListSources(r.ctx, asked)
		all = append(all, reply.GetSources()...)
		asked.PageToken = reply.GetNextPageToken()
		if asked.GetPageToken() == "" {
			return all, err
		}
	}
}

// sourceOrder puts the notable first. By default those are the ones in trouble, and then those with most articles.
func sourceOrder(name string) func(a, b *furrowv1.Source) int {
	return func(a, b *furrowv1.Source) int {
		switch name {
		case "site":
			return strings.Compare(a.GetSite(), b.GetSite())
		case "articles":
			return cmp.Compare(b.GetArticles(), a.GetArticles())
		case "yield":
			return cmp.Compare(b.GetYield(), a.GetYield())
		case "latest":
			return b.GetLastArticleAt().AsTime().Compare(a.GetLastArticleAt().AsTime())
		default:
			return cmp.Or(strings.Compare(healthOf(b), healthOf(a)), cmp.Compare(b.GetArticles(), a.GetArticles()))
		}
	}
}

func showSources(r *request) error {
	return r.renderSources(nil)
}

// renderSources shows the list, under the problem with a form if there was one.
func (r *request) renderSources(problem error) error {
	sources, err := r.allSources()
	if err != nil {
		return err
	}
	shown := &sourcesPage{Find: r.value("find"), Sort: r.value("sort"), Typed: r.text("seeds")}
	sources = slices.DeleteFunc(sources, func(s *furrowv1.Source) bool { return !isFoundBy(s, shown.Find) })
	slices.SortStableFunc(sources, sourceOrder(shown.Sort))
	shown.Total = int64(len(sources))
	from, _ := strconv.Atoi(r.pageToken()) // anything else is the first
	from = min(max(from, 0), len(sources))
	to, next := min(from+sourcesPerPage, len(sources)), ""
	if to < len(sources) {
		next = strconv.Itoa(to)
	}
	shown.Paging = r.paging("sources", next, "find", shown.Find, "sort", shown.Sort)
	shown.Here = r.link("sources", "find", shown.Find, "sort", shown.Sort, "page", r.value("page"))
	if sites := strings.Fields(r.value("rows")); len(sites) > 0 {
		isElsewhere := func(s *furrowv1.Source) bool { return !slices.Contains(sites, s.GetSite()) }
		sources = slices.DeleteFunc(sources, isElsewhere)
	} else {
		sources = sources[from:to]
	}
	shown.Rows, err = r.sourceRows(sources)
	if err != nil {
		return err
	}
	// A poll names its rows, so that each is renewed in its place and no button moves under the pointer.
	var sites []string
	for _, source := range sources {
		sites = append(sites, source.GetSite())
	}
	poll := shown.Here + "&rows=" + url.QueryEscape(strings.Join(sites, " "))
	return r.renderProblem(&page{Name: "sources", Tab: "sources", Title: "Sources", Data: shown, Poll: poll}, problem)
}

// isFoundBy takes a part of a source's name or of a label, or any URL on it.
func isFoundBy(source *furrowv1.Source, typed string) bool {
	typed = strings.ToLower(typed)
	if address, err := weburl.ParseSeed(typed); err == nil && address.Site() == source.GetSite() {
		return true
	}
	names := slices.AppendSeq([]string{source.GetSite()}, maps.Values(source.GetLabels()))
	return strings.Contains(strings.ToLower(strings.Join(names, "\n")), typed)
}

func (r *request) sourceRows(sources []*furrowv1.Source) (rows []sourceRow, _ error) {
	asked := &furrowv1.GetTimelineRequest{Crawl: r.crawl.GetName()}
	for _, source := range sources {
		asked.Sites = append(asked.Sites, source.GetSite())
	}
	timeline, err := r.api.GetTimeline(r.ctx, asked)
	for i, site := range timeline.GetSites() {
		rows = append(rows, sourceRow{sources[i], articlesChart(timeline, site.GetArticles()), actionsFor(sources[i])})
	}
	return rows, err
}
