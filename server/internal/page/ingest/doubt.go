package ingest

import (
	"slices"
	"strings"
	"time"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/revisit"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/siteprofile"
)

const (
	// maxHeld is how many pages of one host may wait for it to be known. Its feed may never teach anything.
	maxHeld = 10
	// Getting to know a site takes six requests, which a budget of under leastBudget pages cannot spare.
	leastBudget = 100
	// maxNewsAge is the age up to which a date alone makes a page a post.
	maxNewsAge = 365 * 24 * time.Hour
)

// setAside reports whether a page that reads like an article is turned down as unlike its site's posts,
// or held until those are known.
func (v firstVisit) setAside(article *store.Article) bool {
	if !v.isDoubtful() {
		return false
	}
	profile := v.profile()
	if profile.IsKnown() {
		return v.turnDown(profile, v.Result.Layout)
	}
	budget := v.Rules.Settings().GetMaxPages()
	mayWait := article.Verdict.GetRelevant() && article.Page.GetNextPageUrl() == "" && !v.Planned &&
		!v.entry.Flags.Has(store.NamedAsPost) && profile.Held < maxHeld && (budget == 0 || budget >= leastBudget)
	if !mayWait || !v.hastenPosts(profile) {
		return false
	}
	profile.Held++
	v.change.Profile = profile
	v.setDraft(v.entry, &store.Draft{Article: article})
	v.entry.Flags |= store.Held
	setReason(v.entry, reason.Pending, "")
	return true
}

// isDoubtful is true unless the user, the site or the page itself gives good reason to take it for a post.
func (v firstVisit) isDoubtful() bool {
	switch {
	case v.Result.Layout == nil || v.Imported || v.Rules.Includes(v.entry):
		return false
	case v.Result.Page.GetKindUncertain():
		return true
	default:
		return !v.entry.Flags.Has(store.NamedAsPost) && !v.hasSignsOfPost()
	}
}

// hasSignsOfPost asks for a date and one thing more, since a film's credits or a tag's page may have a date too.
func (v firstVisit) hasSignsOfPost() bool {
	entry, page := v.entry, v.Result.Page
	switch {
	case admission.IsPager(entry.Location):
		return false
	case admission.HasDateInPath(entry.Location):
		return true
	case page.GetPublishedAt() == nil || v.Result.DatedByURL:
		return false
	case page.GetPublishedTimeKnown():
		return true
	case isLabel(page.GetHeadline()) || v.Rules.Kinds.OftenLists(entry.Location):
		return false
	}
	isTeaser := func(s *pluginv1.Sighting) bool {
		return s.GetParentKind() == furrowv1.PageKind_PAGE_KIND_LISTING && s.GetPlace() == placeContent
	}
	isNews := v.now.Sub(page.GetPublishedAt().AsTime()) < maxNewsAge
	return isNews || len(page.GetAuthors()) > 0 || slices.ContainsFunc(entry.Candidate.GetSightings(), isTeaser)
}

// isLabel is true of a title that is too short for a headline, such as a tag's name.
func isLabel(title string) bool {
	return len(title) < 24 && strings.Count(title, " ") < 3
}

// turnDown reports whether a doubtful page is unlike the known posts, and gives it that reason if so.
func (v firstVisit) turnDown(profile *store.Profile, layout []byte) bool {
	if profile.Resembles(v.entry.Location, layout) {
		return false
	}
	const why = "it has neither the URL pattern nor the template of the posts that its site lists, " +
		"and few signs of a post itself; it is fetched again if the site lists it or a page like it"
	setReason(v.entry, reason.UnlikePosts, why)
	return true
}

// hastenPosts has the host's feed fetched next, or else a few of its posts, and reports whether there are any.
func (v firstVisit) hastenPosts(profile *store.Profile) bool {
	if profile.ListID == 0 {
		return false
	}
	list := v.urlByID(profile.ListID)
	if list == nil {
		return false
	}
	next := []*store.URL{list}
	if list == v.entry {
		next = v.change.URLs
	} else if !list.Waiting() {
		next = linkedFrom(v.builder, list)
	}
	count := 0
	for _, u := range next {
		isPost := u.Flags.Has(store.NamedAsPost) && admission.ProfileHost(u.Location) == profile.Host
		if u.Waiting() && (u == list || isPost) && count < siteprofile.LeastPosts {
			u.Priority = max(u.Priority, frontier.SeedPriority)
			v.save(u)
			count++
		}
	}
	return count > 0
}

// judgeHeld decides on a page whose turn has come again, by whatever is known of its site now.
func (v firstVisit) judgeHeld() {
	entry, draft := v.entry, v.draft()
	v.setDraft(entry, nil)
	entry.Flags &^= store.Held
	setReason(entry, v.Result.Reason, v.Result.Detail)
	if entry.Reason != reason.Pending { // its host has gone down
		return
	}
	if draft == nil { // an import has cleared it
		v.fetchNext(entry)
		return
	}
	layout, err := v.Records.db.LayoutAt(entry.ID)
	v.fail(err)
	if profile := v.profile(); profile.IsKnown() && !entry.Flags.Has(store.NamedAsPost) && v.turnDown(profile, layout) {
		return
	}
	judge(v.builder, entry, new(*draft.Article))
	if entry.Reason == reason.Delivered {
		v.plan(revisit.New(entry, v.now))
	}
	creditNewArticles(v.builder)
}
