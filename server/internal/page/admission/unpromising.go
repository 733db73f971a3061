package admission

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// replyForm matches the pages that repeat a post or a comment above a form, one for each comment on a site.
var replyForm = regexp.MustCompile(`(?i)/comments?/(?:reply|add|new)(?:$|[/?])|[?&]reply_?to\w*=`)

// isReplyForm spares nearly every URL the pattern, which is slow for the number of links.
func isReplyForm(url weburl.URL) bool {
	mayBe := strings.Contains(url.Path, "/comment") || strings.Contains(url.Query, "eply")
	return mayBe && replyForm.MatchString(url.Path+url.Query)
}

// unpromising refuses a URL that plainly is neither a story nor a way to one, unless a feed lists it as a post.
func unpromising(u *store.URL) Refusal {
	name := lastSegment(u.Location.Path)
	switch {
	case u.Flags.Has(store.InFeed), IsOlderFeedPage(u):
		return Refusal{}
	case u.Location.IsMedia():
		return Refusal{reason.Unpromising, "it names a picture, a recording or an archive"}
	case isLoginPage(name) && len(u.Candidate.GetRedirects()) == 0: // a redirect may pass through one for a cookie
		return Refusal{reason.Unpromising, "it names a page for logging in"}
	case isReplyForm(u.Location):
		return Refusal{reason.Unpromising, "it names a form for replying to a post or a comment"}
	case (u.SeenIn(furrowv1.LinkPlace_LINK_PLACE_FEED) || LooksLikeFeed(u.Location)) && isNarrowFeed(u):
		return Refusal{reason.Unpromising, "it is the feed of comments, a tag or an author"}
	default:
		return Refusal{}
	}
}

// lastSegment is in lower case, and is the folder's name for the index file of a folder.
func lastSegment(urlPath string) string {
	folder, name := path.Split(strings.TrimSuffix(urlPath, "/"))
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "index.") && isPageExtension(path.Ext(name)) {
		return lastSegment(folder)
	}
	return name
}

func isPageExtension(extension string) bool {
	return slices.Contains([]string{".html", ".htm", ".php", ".asp", ".aspx", ".jsp", ".shtml"}, extension)
}

func isLoginPage(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	switch stem {
	case "login", "log-in", "logout", "log-out", "signin", "sign-in", "sign_in", "signout", "sign-out", "signup",
		"sign-up", "sign_up", "wp-login", "wp-admin", "wp-signup", "lost-password", "forgot-password", "reset-password":
		return true
	default:
		return false
	}
}

// LooksLikeFeed goes by the URL alone.
func LooksLikeFeed(target weburl.URL) bool {
	switch lastSegment(target.Path) {
	case "feed", "rss", "rss2", "atom", "feed.xml", "rss.xml", "atom.xml", "index.xml":
		return true
	default:
		return strings.Contains(target.Query, "?feed=") || strings.Contains(target.Query, "&feed=")
	}
}

// isNarrowFeed is true of a feed that only repeats a little of what the site's main feed and listings show.
func isNarrowFeed(u *store.URL) bool {
	for _, s := range u.Candidate.GetSightings() {
		switch kind := s.GetParentKind(); {
		case !belongsToParent(u.Location, s):
		case kind != furrowv1.PageKind_PAGE_KIND_ARTICLE && u.Depth() == 1: // a seed's own is what the user came for
			return false
		case kind != furrowv1.PageKind_PAGE_KIND_LISTING: // it has the comments on that page
			return true
		}
	}
	for segment := range strings.SplitSeq(strings.ToLower(u.Location.Path), "/") {
		if slices.Contains([]string{"comments", "tag", "tags", "author", "authors"}, segment) {
			return true
		}
	}
	query, _ := url.ParseQuery(strings.TrimPrefix(u.Location.Query, "?"))
	return strings.HasPrefix(query.Get("feed"), "comments") || query.Has("tag") || query.Has("author")
}

func belongsToParent(target weburl.URL, s *pluginv1.Sighting) bool {
	parent, err := weburl.Parse(s.GetParentUrl())
	return err == nil && extends(target, parent)
}

// extends is true if a URL lies below a page, or is that page with further parameters. Nothing extends a front page.
func extends(target, page weburl.URL) bool {
	if target.Host != page.Host || page.IsFrontPage() {
		return false
	}
	if target.Path != page.Path {
		folder, name := path.Split(page.Path)
		if !strings.HasPrefix(name, "index.") {
			folder = strings.TrimSuffix(page.Path, "/") + "/"
		}
		return folder != "/" && strings.HasPrefix(target.Path, folder)
	}
	pairs := strings.Split(strings.TrimPrefix(target.Query, "?"), "&")
	for pair := range strings.SplitSeq(strings.TrimPrefix(page.Query, "?"), "&") {
		if pair != "" && !slices.Contains(pairs, pair) {
			return false
		}
	}
	return true
}
