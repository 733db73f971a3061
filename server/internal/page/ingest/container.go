package ingest

import (
	"slices"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
)

// merelyContains is true of an earlier page that was taken for the article, but only shows it:
// it links to it by its headline, and the article does not name it as canonical.
func merelyContains(earlier *store.Original, entry *store.URL, article *store.Article) bool {
	headline := strings.TrimSpace(article.Page.GetHeadline())
	linksByHeadline := slices.ContainsFunc(entry.Candidate.GetSightings(), func(s *pluginv1.Sighting) bool {
		inMainPart := !isMenu(s.GetPlace()) && s.GetPlace() != furrowv1.LinkPlace_LINK_PLACE_ASIDE
		return inMainPart && s.GetParentUrl() == earlier.URL && strings.EqualFold(s.GetAnchor(), headline)
	})
	isOtherPageOfSite := earlier.Site == article.Story.Site && article.Story.Canonical != earlier.URL
	return headline != "" && linksByHeadline && isOtherPageOfSite
}

// isLessLikePost is true if a page has the URL pattern of its site's posts, and an earlier page of that host with the
// same text has not, as a tag's page with one post.
func (b *builder) isLessLikePost(earlier *store.Original, entry *store.URL) bool {
	profile, err := b.Rules.Profile(entry.Location)
	b.fail(err)
	if !profile.IsKnown() || !profile.HasPattern(entry.Location) {
		return false
	}
	other := b.urlByID(earlier.URLID)
	if other == nil || other.Location.Host != entry.Location.Host || other.Flags.Has(store.NamedAsPost) {
		return false
	}
	layout, err := b.Records.db.LayoutAt(other.ID)
	b.fail(err)
	return layout != nil && !profile.Resembles(other.Location, layout)
}

// replaceContainer takes back the article of a page that only shows a post, and links its copies to the post.
func replaceContainer(b *builder, container *store.Original, post *store.Article) {
	stored := b.articleAt(container.URLID)
	entry := b.urlByID(container.URLID)
	if stored == nil || entry == nil {
		return
	}
	withdrawal := store.Amendment{From: stored, To: Withdrawn(stored)}
	if stored.Delivered() {
		withdrawal.Event = eventRetracted
	}
	b.addAmendment(withdrawal)
	setReason(entry, reason.NotArticle, "it only shows "+post.Page.GetUrl())
	b.save(entry)

	copies, err := b.Records.CopiesOf(container.ID)
	b.fail(err)
	for _, from := range copies {
		to := *from
		to.DuplicateOf = post.ID
		b.addAmendment(store.Amendment{From: from, To: &to, Event: eventUpdated, Relinked: true})
	}
}
