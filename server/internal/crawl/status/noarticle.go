package status

import (
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
)

// whyNoArticle names the likeliest cause, by what became of the crawl's URLs.
func whyNoArticle(tallies []*furrowv1.ReasonCount) *furrowv1.Problem {
	// Some reasons are common in any crawl, and so count for less.
	causes := []struct {
		reason reason.Reason
		weight float64
		words  string
	}{
		{reason.OffTopic, 20, "articles were off topic"},
		{reason.NeedsJavaScript, 20, "pages need JavaScript"},
		{reason.TooOld, 10, "URLs were older than the crawl takes"},
		{reason.NoIndex, 10, "articles ask not to be indexed"},
		{reason.PluginFailed, 10, "pages made a plugin fail"},
		{reason.RobotsDisallowed, 2, "URLs are forbidden by robots.txt"},
		{reason.Excluded, 2, "URLs were ruled out by the crawl's patterns"},
		{reason.Waiting, 2, "URLs were still waiting when the budget was spent"},
		{reason.TooDeep, 2, "URLs lie too many links from a seed"},
		{reason.OutOfFocus, 2, "URLs lie behind too many off-topic pages"},
		{reason.HostDown, 2, "URLs are on hosts that are down"},
		{reason.PrivateAddress, 2, "URLs are on private addresses"},
		{reason.ServerError, 2, "requests kept getting server errors"},
		{reason.BotChallenge, 2, "requests were met with a challenge for bots"},
		{reason.NetworkError, 2, "requests kept failing"},
		{reason.Timeout, 2, "requests timed out"},
		{reason.TooLarge, 2, "pages are too large"},
		{reason.HTTPError, 1.5, "requests were refused or found no page"},
		{reason.NoFollow, 1, "URLs have only links that are marked nofollow"},
		{reason.Blocked, 1, "URLs are on blocked domains"},
		{reason.NotArticle, 1, "pages were listings or had no story"},
		{reason.OutOfScope, 0.5, "URLs are outside the seeds' sites"},
	}
	best, likeliest, words := 0.0, reason.None, "the seeds gave no links to follow"
	for _, tally := range tallies {
		for _, cause := range causes {
			if weight := cause.weight * float64(tally.GetCount()); cause.reason == tally.GetReason() && weight > best {
				best, likeliest, words = weight, cause.reason, fmt.Sprintf("%s (%d)", cause.words, tally.GetCount())
			}
		}
	}
	return &furrowv1.Problem{
		Message: "no article was found: " + words, Cause: furrowv1.Cause_CAUSE_NO_ARTICLES, UrlReason: likeliest,
	}
}
