package ui

import (
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/api"
)

type savedSearch struct {
	*furrowv1.SavedSearch
	// Terms says what it looks for.
	Terms      string
	Link, Feed string
	// Read opens it, and starts its count again. It is empty for a user who may change nothing.
	Read string
}

func (r *request) savedSearches() (all []savedSearch, _ error) {
	reply, err := r.api.ListSavedSearches(r.ctx, &furrowv1.ListSavedSearchesRequest{Crawl: r.crawl.GetName()})
	for _, search := range reply.GetSearches() {
		f := filterOf(search.GetFilter())
		terms := []string{f.Query, f.Site, f.Language, f.Category, f.Label, f.Period()}
		saved := savedSearch{
			SavedSearch: search,
			Terms:       strings.Join(slices.DeleteFunc(terms, func(term string) bool { return term == "" }), " · "),
			Link:        r.link("articles", f.pairs("sort", latestFirst)...),
			Feed:        f.feed(r.crawl.GetName()),
		}
		if r.rights == api.Full {
			saved.Read = r.link("read-search", "name", search.GetName())
		}
		all = append(all, saved)
	}
	return all, err
}

// savedSearch gives the one that the request names, or nil.
func (r *request) savedSearch() (*savedSearch, error) {
	all, err := r.savedSearches()
	if i := slices.IndexFunc(all, func(s savedSearch) bool { return s.GetName() == r.value("name") }); i >= 0 {
		return &all[i], err
	}
	return nil, err
}

func showSavedSearches(r *request) error {
	all, err := r.savedSearches()
	return r.renderProblem(&page{Name: "searches", Tab: "searches", Title: "Saved searches", Data: all}, err)
}

func saveSearch(r *request) error {
	f := r.filter()
	f.Days = "" // they would be stored as a fixed time
	wanted, err := f.withQuery(r.crawl.GetName())
	if err != nil {
		return err
	}
	taken, err := r.savedSearch()
	if err != nil {
		return err
	}
	if taken != nil {
		return r.redirect(r.link("articles", r.filter().pairs()...),
			"Not saved: another search is called “"+taken.GetName()+"”. Give another name, or delete that one.")
	}
	_, err = r.api.SaveSearch(r.ctx, &furrowv1.SaveSearchRequest{Name: r.value("name"), Filter: wanted})
	if err != nil {
		return err
	}
	return r.redirect(r.link("searches"), "Saved. Its new articles are counted from now.")
}

// readSavedSearch lists the search's articles, and has those that follow counted as new.
func readSavedSearch(r *request) error {
	saved, err := r.savedSearch()
	if err != nil {
		return err
	}
	if saved == nil {
		return status.Error(codes.NotFound, "that saved search has been deleted")
	}
	again := &furrowv1.SaveSearchRequest{Name: saved.GetName(), Filter: saved.GetFilter()}
	if _, err := r.api.SaveSearch(r.ctx, again); err != nil {
		return err
	}
	return r.redirect(saved.Link, "")
}

func deleteSavedSearch(r *request) error {
	unwanted := &furrowv1.DeleteSavedSearchRequest{Crawl: r.crawl.GetName(), Name: r.value("name")}
	if _, err := r.api.DeleteSavedSearch(r.ctx, unwanted); err != nil {
		return err
	}
	return r.redirect(r.link("searches"), "The search “"+unwanted.GetName()+"” is deleted.")
}
