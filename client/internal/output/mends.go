package output

import (
	"fmt"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Problem words a problem with its mend on the command line.
func Problem(p *furrowv1.Problem) string {
	if mend := mendOf(p); mend != "" {
		return p.GetMessage() + "; " + mend
	}
	return p.GetMessage()
}

// StateDetail says why a crawl is not running, with the mend if a fault has stopped it.
func StateDetail(crawl *furrowv1.Crawl) string {
	if fault := crawl.GetStateProblem(); fault != nil {
		return Problem(fault)
	}
	return crawl.GetStateDetail()
}

func mendOf(p *furrowv1.Problem) string {
	data := p.GetMetadata()
	switch p.GetCause() {
	case furrowv1.Cause_CAUSE_OTHER_FILTER:
		const mend = "`furrow consumers reset %s` starts it again, or add `--after %s` to keep its place"
		return fmt.Sprintf(mend, ShellQuote(data["consumer"]), data["cursor"])
	case furrowv1.Cause_CAUSE_SETTING_LACKING:
		mend := "restart furrowd with --" + p.GetField()
		if data["value"] != "" { // only a private coordinator tells it
			mend = fmt.Sprintf("give --%s (%s) again", p.GetField(), data["value"])
		}
		return fmt.Sprintf("%s, or --forget %s to go on without it", mend, p.GetField())
	case furrowv1.Cause_CAUSE_LOGIN_LACKING:
		return "give it to `furrow update` as --site-cookies or --site-header, " +
			"or give it up with --remove site-login=" + ShellQuote(data["domain"])
	case furrowv1.Cause_CAUSE_FIELDS_CONFLICT:
		return "that is set by --" + strings.ReplaceAll(data["other_field"], "_", "-")
	case furrowv1.Cause_CAUSE_SEED_UNREAD, furrowv1.Cause_CAUSE_NO_ARTICLES:
		return mendOfURLs(p)
	}
	return map[furrowv1.Cause]string{
		furrowv1.Cause_CAUSE_CRAWL_NOT_FOUND:     "`furrow crawls` lists them",
		furrowv1.Cause_CAUSE_CONSUMER_NOT_FOUND:  "`furrow consumers` lists them",
		furrowv1.Cause_CAUSE_ARTICLE_NOT_STORED:  "`furrow explain` says why",
		furrowv1.Cause_CAUSE_OTHER_TOPIC:         "change that with `furrow update`, or give this crawl another name",
		furrowv1.Cause_CAUSE_NO_SEEDS:            "give --seed URL or --seeds FILE, or --seed-search URL-TEMPLATE",
		furrowv1.Cause_CAUSE_NO_SEARCH_TERMS:     "give --keywords",
		furrowv1.Cause_CAUSE_KEYWORDS_ARE_QUERY:  "give AND, OR, NOT, -word and prefix* to --match",
		furrowv1.Cause_CAUSE_MATCH_UNSUPPORTED:   "filter its articles with `--match` instead",
		furrowv1.Cause_CAUSE_PLUGIN_NOT_FOUND:    "name a file in the coordinator's --plugin-dir",
		furrowv1.Cause_CAUSE_NO_BROWSER:          "if it is installed, give its path as --browser",
		furrowv1.Cause_CAUSE_NO_WORD_MODEL:       "`furrow model get` installs it",
		furrowv1.Cause_CAUSE_MARKS_UNAPPLIED:     "`furrow mark --wait` takes it up",
		furrowv1.Cause_CAUSE_NO_WORKER:           "start one with `furrowd worker --nats URL`",
		furrowv1.Cause_CAUSE_RETENTION_TOO_SMALL: "raise --retain-size, or narrow or cancel a crawl",
	}[p.GetCause()]
}

func mendOfURLs(p *furrowv1.Problem) string {
	switch p.GetUrlReason() {
	case furrowv1.Reason_REASON_OFF_TOPIC:
		return "widen the topic, or see them with --topic any"
	case furrowv1.Reason_REASON_NOT_ARTICLE:
		return "try `furrow extract` on one that should have a story"
	default:
		return causeOf(p.GetUrlReason()).mend
	}
}
