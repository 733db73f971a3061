package forms

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Page is the answer to a query.
type Page struct {
	// URL is where the redirects ended, if there were any.
	URL weburl.URL
	// Text is the page's headline and text.
	Text  string
	Links []Link
}

// Link is a link whose target has been resolved and normalised.
type Link struct {
	*furrowv1.Link
	Target weburl.URL
}

// maxNoticeBytes is how far into a page "nothing found" is looked for.
const maxNoticeBytes = 4 << 10

var (
	pageSuffix = regexp.MustCompile(`(?:/(?:page|p|seite|pagina))?(?:/(?:page-?)?(\d+))?/?$`)
	pageLabel  = regexp.MustCompile(`^\PL*?(?:\pL+ ){0,3}(\d+)[^\pL\d]*$`)
	pageName   = whole(`p|pg|page\pL*|pagina|seite|start|offset|skip`)
	zeroFound  = regexp.MustCompile(`(?i)(?:^|[\s(])0 (?:search )?(?:r[eé]sult|match|hits|treffer|ergebnis|risultat)`)
)

// resultPage is a page of results together with the query that it answers.
type resultPage struct {
	Page
	form  *probe
	query *query
}

// results gives the links that the query brought, and none for "nothing found".
func (r resultPage) results() (ids []uint32) {
	term, mentioned := lowerWords(r.query.Term), false
	for _, link := range r.Links {
		if _, always := slices.BinarySearch(r.form.Boilerplate, idOf(link.Target)); always || r.isAnotherQuery(link) {
			continue
		}
		mentions := term != "" && strings.Contains(lowerWords(link.GetAnchor(), link.GetContext()), term)
		if place := link.GetPlace(); mentions || place <= furrowv1.LinkPlace_LINK_PLACE_BODY {
			ids, mentioned = append(ids, idOf(link.Target)), mentioned || mentions
		}
	}
	// The links under such a notice are suggestions, unless the notice is only a hidden template or a quotation.
	notice := r.Text[:min(len(r.Text), maxNoticeBytes)]
	if !mentioned && (nothingFound.MatchString(lowerWords(notice)) || zeroFound.MatchString(notice)) {
		return nil
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// isAnotherQuery is true of pagers, sort orders, filters and "did you mean".
func (r resultPage) isAnotherQuery(link Link) bool {
	if !r.isOwnPath(link.Target) {
		return false
	}
	// The path alone does not decide, since a site that runs on one script has its articles on the same path.
	return link.Target.Query == "" && pageNumber(link.Target) > 0 && unpagedPath(link.Target) != "" ||
		params(link.Target).Has(r.form.textField()) || r.pagerRank(link) > 0
}

func (r resultPage) isOwnPath(target weburl.URL) bool {
	return target.Host == r.URL.Host &&
		(unpagedPath(target) == unpagedPath(r.URL) || unpagedPath(target) == unpagedPath(r.form.Action))
}

// nextPage gives the URL at which the results go on.
func (r resultPage) nextPage() (next weburl.URL, ok bool) {
	best := 0
	for _, link := range r.Links {
		if link.GetNofollow() || link.Target == r.URL || !r.isOwnPath(link.Target) {
			continue
		}
		rank := r.pagerRank(link)
		// Of two unlabelled pagers, the nearer is the next.
		if rank > best || rank == 1 && best == 1 && pageNumber(link.Target) < pageNumber(next) {
			next, best = link.Target, rank
		}
	}
	return next, best > 0
}

// pagerRank says how surely a link leads to the next page. Zero is not at all.
func (r resultPage) pagerRank(link Link) int {
	label := strings.TrimSpace(link.GetAnchor())
	number := pageLabel.FindStringSubmatch(label)
	isNextNumber := number != nil && number[1] == strconv.Itoa(r.query.Pages+1)
	switch {
	case nextLabel.MatchString(lowerWords(label)):
		return 4
	case isNextNumber && (r.keepsTerm(link.Target) || lowerWords(label) == ""):
		return 3
	case label == "›", label == ">", label == "→":
		return 2
	case pageNumber(link.Target) > max(pageNumber(r.URL), 1) && r.keepsTerm(link.Target):
		return 1
	}
	return 0
}

func (r resultPage) keepsTerm(target weburl.URL) bool {
	values, field := params(target), r.form.textField()
	return values.Has(field) && values.Get(field) == r.form.encode(r.query.Term) ||
		field == "" && unpagedPath(target) != ""
}

// unpagedPath is the path without a page's number.
func unpagedPath(target weburl.URL) string {
	return pageSuffix.ReplaceAllString(target.Path, "")
}

// pageNumber is the page or the offset that a URL names, or zero.
func pageNumber(target weburl.URL) (number int) {
	number, _ = strconv.Atoi(pageSuffix.FindStringSubmatch(target.Path)[1])
	for name, values := range params(target) {
		n, err := strconv.Atoi(values[0])
		if err == nil && pageName.MatchString(lowerWords(name)) && !sizeName.MatchString(lowerWords(name)) {
			number = max(number, n)
		}
	}
	return number
}

func params(target weburl.URL) url.Values {
	values, _ := url.ParseQuery(strings.TrimPrefix(target.Query, "?")) // the well-formed pairs will do
	return values
}

// idOf hashes a URL, to keep the state small. It leaves out the parameters that only repeat the search term.
func idOf(target weburl.URL) uint32 {
	values := params(target)
	maps.DeleteFunc(values, func(name string, value []string) bool {
		// On some sites "q=node/7" is the article itself.
		namesTerm := name == "highlight" || queryName.MatchString(lowerWords(name))
		return namesTerm && !strings.ContainsAny(value[0], "/-0123456789")
	})
	return uint32(xxhash.Sum64String(target.Host + target.Path + "?" + values.Encode()))
}
