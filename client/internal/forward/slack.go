package forward

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// isSlack is true of an incoming webhook. The triggers of Slack's workflows, on the same host, take other JSON.
func isSlack(to *url.URL) bool {
	host := strings.ToLower(to.Hostname())
	return (host == "hooks.slack.com" || host == "hooks.slack-gov.com") && strings.HasPrefix(to.Path, "/services/")
}

// slackMessage has only "text", which the chat servers that copy Slack's webhooks understand too.
func slackMessage(e *event) ([]byte, error) {
	article := e.GetArticle()
	var text strings.Builder
	switch e.GetKind() {
	case furrowv1.EventKind_EVENT_KIND_UPDATED:
		text.WriteString("Updated: ")
	case furrowv1.EventKind_EVENT_KIND_RETRACTED:
		text.WriteString("Retracted: ")
	}
	link := strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20").Replace(article.GetUrl())
	fmt.Fprintf(&text, "*<%s|%s>*\n", link, slackText(cmp.Or(article.GetHeadline(), article.GetUrl()), 300))
	text.WriteString(slackText(cmp.Or(article.GetSiteName(), article.GetSite()), 100))
	if article.GetSummary() != "" {
		text.WriteString("\n" + slackText(article.GetSummary(), 1000))
	}
	return json.Marshal(map[string]any{"text": text.String(), "unfurl_links": false, "unfurl_media": false})
}

// slackText makes one line of at most so many characters that links to and mentions nobody. Slack needs <…> for
// either, but Mattermost acts on a bare @channel and on [a](link), so a zero-width space breaks those up.
func slackText(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(output.Safe(text)), " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200B", "](", "]\u200B(")
	return escape.Replace(string(line))
}
