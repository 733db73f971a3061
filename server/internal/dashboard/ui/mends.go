package ui

import (
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// withMend words a problem with what a user of the dashboard can do about it.
func withMend(p *furrowv1.Problem) string {
	const operator = "whoever runs Furrow"
	mend := map[furrowv1.Cause]string{
		furrowv1.Cause_CAUSE_ARTICLE_NOT_STORED:  "Explain says why",
		furrowv1.Cause_CAUSE_OTHER_TOPIC:         "change that in its Settings, or give this crawl another name",
		furrowv1.Cause_CAUSE_NO_SEEDS:            "give at least one site to start from",
		furrowv1.Cause_CAUSE_KEYWORDS_ARE_QUERY:  "put AND, OR, NOT, -word and prefix* under " + quoted("match"),
		furrowv1.Cause_CAUSE_MATCH_UNSUPPORTED:   "search under Articles instead",
		furrowv1.Cause_CAUSE_NO_BROWSER:          "ask " + operator + " to do that",
		furrowv1.Cause_CAUSE_NO_WORD_MODEL:       "ask " + operator + " to install it with “furrow model get”",
		furrowv1.Cause_CAUSE_MARKS_UNAPPLIED:     "the next mark takes that up",
		furrowv1.Cause_CAUSE_NO_WORKER:           "ask " + operator + " to start one",
		furrowv1.Cause_CAUSE_RETENTION_TOO_SMALL: "stop a crawl for good, or ask " + operator + " to raise the limit",
		furrowv1.Cause_CAUSE_SETTING_LACKING:     "ask " + operator + " to set that again",
		furrowv1.Cause_CAUSE_LOGIN_LACKING:       "ask " + operator + " to give it again",
		furrowv1.Cause_CAUSE_SEED_UNREAD:         mendOfURL(p.GetUrlReason()),
		furrowv1.Cause_CAUSE_NO_ARTICLES:         mendOfURL(p.GetUrlReason()),
	}[p.GetCause()]
	return joinMend(p.GetMessage(), mend)
}

// explained words what became of a URL.
func explained(e *furrowv1.Explanation) string {
	if e.GetReason() == furrowv1.Reason_REASON_WAITING {
		return e.GetDetail() + ", and waits for its turn"
	}
	if e.GetRejectedId() != "" { // its mark buttons are the mend
		return e.GetDetail()
	}
	return joinMend(e.GetDetail(), mendOfURL(e.GetReason()))
}

func mendOfURL(reason furrowv1.Reason) string {
	change := func(fields ...string) string { return "change " + quoted(fields...) + " in Settings" }
	return map[furrowv1.Reason]string{
		furrowv1.Reason_REASON_OFF_TOPIC:        "look at the near misses under Review, or widen the topic",
		furrowv1.Reason_REASON_WAITING:          "Resume asks for a higher limit",
		furrowv1.Reason_REASON_NEEDS_JAVASCRIPT: "turn on " + quoted("render") + " in Settings",
		furrowv1.Reason_REASON_OUT_OF_SCOPE:     "add the site under Sources, or " + change("scope"),
		furrowv1.Reason_REASON_OUT_OF_FOCUS:     "add sources, or " + change("focus"),
		furrowv1.Reason_REASON_TOO_OLD:          change("since"),
		furrowv1.Reason_REASON_TOO_DEEP:         change("max_depth"),
		furrowv1.Reason_REASON_TOO_LARGE:        change("max_page_bytes"),
		furrowv1.Reason_REASON_TIMEOUT:          change("timeout"),
		furrowv1.Reason_REASON_SITE_BUDGET:      change("max_articles_per_site"),
		furrowv1.Reason_REASON_EXCLUDED:         change("include", "exclude"),
		furrowv1.Reason_REASON_PRIVATE_ADDRESS:  "only whoever runs Furrow can permit that",
	}[reason]
}

// quoted gives the labels of some settings, as alternatives.
func quoted(fields ...string) string {
	var labels []string
	for _, field := range fields {
		labels = append(labels, "“"+labelOf(field)+"”")
	}
	return strings.Join(labels, " or ")
}

func joinMend(message, mend string) string {
	switch {
	case message == "" || mend == "":
		return message + mend
	case strings.Contains(message, ": "):
		return message + "; " + mend
	default:
		return message + ": " + mend
	}
}
