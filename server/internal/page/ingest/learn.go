package ingest

import (
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/siteprofile"
)

const (
	// Once a host's name and shared text are known, one page in sampleEvery keeps them up to date.
	sampleEvery = 16
	// maxReopened bounds the pages that are compared with a new kind of post.
	maxReopened = 2000
)

// namesPost is true of a listing's dated teaser, and of an entry of a feed or a news sitemap that has a headline or a
// summary. Some feeds list a site's tags, by their bare names.
func namesPost(link job.Link) bool {
	isDescribed := !isLabel(link.GetAnchor()) || link.GetContext() != ""
	switch link.GetPlace() {
	case placeContent:
		return link.GetPublishedAt() != nil && !admission.IsPager(link.Target)
	case placeFeedEntry, placeSitemapEntry:
		return isDescribed
	default:
		return false
	}
}

// profile returns a copy of what is known of the page's host, to be stored by setting it in the change.
func (p page) profile() *store.Profile {
	if p.change.Profile != nil {
		return p.change.Profile
	}
	profile, isPending := p.Records.profiles.get(admission.ProfileHost(p.entry.Location))
	if !isPending {
		var err error
		profile, err = p.Rules.Profile(p.entry.Location)
		p.fail(err)
	}
	return new(*profile)
}

// learnSite takes in what a page that has just been judged shows of its host.
func (v firstVisit) learnSite() {
	result, profile := v.Result, v.profile()
	changed := v.noteList(profile)
	if v.isProvenPost() && profile.LearnPost(v.entry.Location, result.Layout) {
		changed = true
		v.reopenLikePosts(profile)
	}
	// A broad crawl reads a page or two from most sites, and has nothing to learn from those.
	isSample, isYoung := v.site.Pages%sampleEvery == 0, v.site.Pages > 1
	if isSample || isYoung && profile.WantsTitles() {
		changed = profile.LearnTitle(result.Title) || changed
	}
	article := v.change.ArticleAt(v.entry.ID)
	if article != nil && article.DuplicateOf == 0 && (isSample || isYoung && profile.WantsTexts()) {
		profile.LearnText(article.Page.GetText())
		changed = true
	}
	if changed {
		v.change.Profile = profile
	}
}

// isProvenPost is true if the site and the extractor agree on the page. Feeds list other pages too.
func (v firstVisit) isProvenPost() bool {
	result := v.Result
	return v.entry.Flags.Has(store.NamedAsPost) && result.Story != nil && result.Layout != nil &&
		!result.Page.GetKindUncertain() && v.entry.Reason != reason.UnlikePosts && v.entry.Reason != reason.Duplicate
}

// noteList remembers a page that names the posts of a host that is not yet known, and reports whether it is a new one.
func (v firstVisit) noteList(profile *store.Profile) bool {
	if profile.IsKnown() {
		return false
	}
	before, named := profile.ListID, 0
	for _, u := range v.change.URLs {
		switch {
		case !u.Waiting():
		case u.Flags.Has(store.NamedAsPost) && admission.ProfileHost(u.Location) == profile.Host:
			named++
		case profile.ListID == 0 && u.SeenIn(placeFeed):
			profile.ListID = u.ID
		}
	}
	if named >= siteprofile.LeastPosts {
		profile.ListID = v.entry.ID
	}
	if profile.Held > 0 && profile.ListID == v.entry.ID {
		v.hastenPosts(profile)
	}
	return profile.ListID != before
}

// reopenLikePosts has the pages fetched again that were turned down before their kind of post was known.
func (v firstVisit) reopenLikePosts(profile *store.Profile) {
	unlike, err := v.Records.db.UnlikePosts(v.entry.Location.Origin(), maxReopened)
	v.fail(err)
	for _, stored := range unlike {
		layout, err := v.Records.db.LayoutAt(stored.ID)
		v.fail(err)
		if !profile.Resembles(stored.Location, layout) {
			continue
		}
		if u := v.urlByID(stored.ID); u != nil && u.Reason == reason.UnlikePosts {
			v.admit(u)
		}
	}
}
