package status

import (
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
)

// whyNoArticle names the likeliest cause, by what became of the crawl's URLs.
func whyNoArticle(tallies []*furrowv1.ReasonCount) string {
	// Some reasons are common in any crawl, and so count for less.
	causes := []struct {
		reason reason.Reason
		weight float64
		words  string
	}{
		{reason.OffTopic, 20, "articles were off topic; widen the topic, or see them with --topic any"},
		{reason.NeedsJavaScript, 20, "pages need JavaScript; crawl with --render auto"},
		{reason.TooOld, 10, "URLs were older than --since or --max-sitemap-age"},
		{reason.NoIndex, 10, "articles ask not to be indexed"},
		{reason.PluginFailed, 10, "pages made a plugin fail"},
		{reason.RobotsDisallowed, 2, "URLs are forbidden by robots.txt"},
		{reason.Excluded, 2, "URLs were ruled out by --include or --exclude"},
		{reason.Waiting, 2, "URLs were still waiting when the budget was spent; raise it and resume"},
		{reason.TooDeep, 2, "URLs lie beyond --max-depth"},
		{reason.OutOfFocus, 2, "URLs lie behind too many off-topic pages; add seeds, or use --focus soft"},
		{reason.HostDown, 2, "URLs are on hosts that are down"},
		{reason.PrivateAddress, 2, "URLs are on private addresses, which need --allow-private"},
		{reason.ServerError, 2, "requests kept getting server errors"},
		{reason.BotChallenge, 2, "requests were met with a challenge for bots"},
		{reason.NetworkError, 2, "requests kept failing"},
		{reason.Timeout, 2, "requests ran past --timeout"},
		{reason.TooLarge, 2, "pages are larger than --max-page-bytes"},
		{reason.HTTPError, 1.5, "requests were refused or found no page"},
		{reason.NoFollow, 1, "URLs have only links that are marked nofollow"},
		{reason.Blocked, 1, "URLs are on blocked domains"},
		{reason.NotArticle, 1, "pages were listings or had no story; try `furrow extract` on one that should have"},
		{reason.OutOfScope, 0.5, "URLs are outside the seeds' sites; add those as seeds, or use --scope web"},
	}
	best, words := 0.0, "the seeds gave no links to follow"
	for _, tally := range tallies {
		for _, cause := range causes {
			if weight := cause.weight * float64(tally.GetCount()); cause.reason == tally.GetReason() && weight > best {
				best, words = weight, fmt.Sprintf("%s (%d)", cause.words, tally.GetCount())
			}
		}
	}
	return words
}
