package output

import (
	"cmp"
	"fmt"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxCauses keeps a crawl's last lines short. `furrow status` counts every reason.
const maxCauses = 5

const retried = "the next run tries again"

// cause words a reason for which a URL is left unread. The mend is empty if only the site can change it.
type cause struct{ words, mend string }

func causeOf(reason furrowv1.Reason) cause {
	return map[furrowv1.Reason]cause{
		furrowv1.Reason_REASON_WAITING:      {"still waiting", "raise --max-pages, --max-articles or --max-time"},
		furrowv1.Reason_REASON_TOO_OLD:      {"too old", "give an earlier --since, or --max-sitemap-age 0"},
		furrowv1.Reason_REASON_OUT_OF_SCOPE: {"on other sites", "add a --seed there, or use --scope web"},
		furrowv1.Reason_REASON_TOO_DEEP:     {"too far from a seed", "raise --max-depth"},
		furrowv1.Reason_REASON_EXCLUDED:     {"ruled out by a pattern", "change --include or --exclude"},
		furrowv1.Reason_REASON_BLOCKED:      {"on blocked domains", "change --block, or use `furrow sources reset`"},
		furrowv1.Reason_REASON_URL_TOO_LONG: {"too long", "raise --max-url-length"},
		furrowv1.Reason_REASON_SITE_BUDGET:  {"over their site's budget", "raise --max-articles-per-site"},
		furrowv1.Reason_REASON_TOO_LARGE:    {"too large", "raise --max-page-bytes or --max-sitemap-bytes"},
		furrowv1.Reason_REASON_TRAP:         {"like many that gave nothing new", "a --seed is always fetched"},
		furrowv1.Reason_REASON_UNPROMISING:  {"pictures, logins or minor feeds", "name one as --seed or in --include"},
		furrowv1.Reason_REASON_NOFOLLOW:     {"marked nofollow", "a --seed is always fetched"},
		furrowv1.Reason_REASON_OUT_OF_FOCUS: {
			"behind off-topic pages", "use --focus soft, or --strategy bfs for no limit",
		},
		furrowv1.Reason_REASON_NEEDS_JAVASCRIPT:  {"without content unless scripts run", "use --render auto"},
		furrowv1.Reason_REASON_UNLIKE_POSTS:      {"unlike their site's posts", "name one as --seed or in --include"},
		furrowv1.Reason_REASON_PRIVATE_ADDRESS:   {"on private addresses", "use --allow-private"},
		furrowv1.Reason_REASON_ROBOTS_DISALLOWED: {"forbidden by robots.txt", ""},
		furrowv1.Reason_REASON_BOT_CHALLENGE:     {"behind a challenge for bots", "ask the site to allow Furrow"},
		furrowv1.Reason_REASON_TIMEOUT:           {"timed out", "raise --timeout"},
		furrowv1.Reason_REASON_HOST_DOWN:         {"on hosts that are down", retried},
		furrowv1.Reason_REASON_SERVER_ERROR:      {"failing at the server", retried},
		furrowv1.Reason_REASON_NETWORK_ERROR:     {"unreachable", retried},
	}[reason]
}

// Unfetched says how many URLs a crawl has left unfetched, by the largest causes, and how to lift each.
func Unfetched(tallies []*furrowv1.ReasonCount) []string {
	tallies = slices.DeleteFunc(slices.Clone(tallies), func(t *furrowv1.ReasonCount) bool {
		wasFetched := t.GetReason() == furrowv1.Reason_REASON_NEEDS_JAVASCRIPT ||
			t.GetReason() == furrowv1.Reason_REASON_UNLIKE_POSTS
		return t.GetCount() == 0 || wasFetched || causeOf(t.GetReason()) == cause{}
	})
	if len(tallies) == 0 {
		return nil
	}
	largestFirst := func(a, b *furrowv1.ReasonCount) int { return cmp.Compare(b.GetCount(), a.GetCount()) }
	slices.SortStableFunc(tallies, largestFirst)
	var total int64
	for _, tally := range tallies {
		total += tally.GetCount()
	}
	lines := []string{Count(total, "URL") + " left unfetched:"}
	for _, tally := range tallies[:min(len(tallies), maxCauses)] {
		c := causeOf(tally.GetReason())
		line := fmt.Sprintf("  %d %s", tally.GetCount(), c.words)
		if c.mend != "" {
			line += ": " + c.mend
		}
		lines = append(lines, line)
	}
	return lines
}
