package forward

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	// slackInterval is the pace that Slack allows an incoming webhook.
	slackInterval = time.Second
	// slackBytes keeps a message under the 40,000 characters at which Slack cuts it off.
	slackBytes = 36_000
)

// slack posts messages for people to a webhook.
type slack struct {
	*webhook
	alerts *alerts
	// lastPost is when the last one ended.
	lastPost time.Time
}

// isSlack is true of an incoming webhook. The triggers of Slack's workflows, on the same host, take other JSON.
func isSlack(to *url.URL) bool {
	host := strings.ToLower(to.Hostname())
	return (host == "hooks.slack.com" || host == "hooks.slack-gov.com") && strings.HasPrefix(to.Path, "/services/")
}

func (s *slack) send(ctx context.Context, e *event) error {
	return s.say(ctx, idOf(e), slackAlert(s.alerts.of(e)))
}

func (s *slack) split(digest *furrowv1.Digest) []*furrowv1.Digest {
	return splitDigest(digest, slackBytes, func(story *furrowv1.DigestStory) int { return len(slackStory(story)) })
}

func (s *slack) sendBriefing(ctx context.Context, b briefing) error {
	var text strings.Builder
	text.WriteString("*" + slackText(b.title) + "*")
	for _, story := range storiesOf(b.Digest) {
		text.WriteString(slackStory(story))
	}
	return s.say(ctx, b.id, text.String())
}

// say posts only "text", which the chat servers that copy Slack's webhooks understand too.
func (s *slack) say(ctx context.Context, id, text string) error {
	body, err := json.Marshal(map[string]any{"text": text, "unfurl_links": false, "unfurl_media": false})
	if err != nil {
		return refused(err)
	}
	select {
	case <-time.After(time.Until(s.lastPost.Add(slackInterval))):
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { s.lastPost = time.Now() }()
	return s.post(ctx, id, body)
}

func slackAlert(a alert) string {
	text := fmt.Sprintf("%s*%s*\n%s", a.Change, slackLink(a.URL, a.Headline), slackText(a.Byline))
	if a.Summary != "" {
		text += "\n" + slackText(a.Summary)
	}
	if a.Sentence != "" {
		text += "\n> " + slackText(a.Sentence)
	}
	return text
}

// slackStory begins with an empty line.
func slackStory(story *furrowv1.DigestStory) string {
	article := story.GetArticle()
	name := cmp.Or(article.GetSiteName(), article.GetSite())
	text := "\n\n" + slackAlert(alert{
		URL:      article.GetUrl(),
		Headline: line(cmp.Or(article.GetHeadline(), article.GetUrl()), maxHeadline),
		Byline:   byline(name, article.GetPublishedAt(), article.GetPublishedTimeKnown()),
		Summary:  line(story.GetSummary(), maxPassage),
	})
	if first := story.GetFirstReport(); first != nil && first.GetUrl() != article.GetUrl() {
		by := byline(first.GetName(), first.GetPublishedAt(), first.GetPublishedTimeKnown())
		text += "\nFirst: " + slackLink(first.GetUrl(), by)
	}
	var others []string
	for _, other := range story.GetOtherSources() {
		others = append(others, slackLink(other.GetUrl(), line(cmp.Or(other.GetName(), other.GetSite()), maxName)))
	}
	if more := int(story.GetOtherSourceCount()) - len(others); more > 0 {
		others = append(others, fmt.Sprintf("%d more", more))
	}
	if len(others) > 0 {
		text += "\nAlso: " + strings.Join(others, ", ")
	}
	return text
}

func slackLink(url, text string) string {
	escape := strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20")
	return "<" + escape.Replace(url) + "|" + slackText(text) + ">"
}

// slackText links to and mentions nobody. Slack needs <…> for either, but Mattermost acts on a bare @channel and
// on [a](link), so a zero-width space breaks those up.
func slackText(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200B", "](", "]\u200B(").Replace(text)
}
