package harvest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/feed"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func readItems(items string) *job.Result {
	doc, _ := feed.Parse([]byte("<rss><channel>" + items + "</channel></rss>"))
	result := &job.Result{Answer: &job.Answer{}}
	url := weburl.URL{Scheme: "http", Host: "a.test", Path: "/rss"}
	readFeed(result, job.Job{URL: url, Settings: job.NewSettings(&furrowv1.CrawlSettings{})}, doc, time.Now())
	return result
}

func TestEntriesWithoutPagesOfTheirOwnGetURLsAndKeepTheirText(t *testing.T) {
	notes := "<description>" + strings.Repeat("We talk about oats. ", 5) + "</description>"
	item := func(title, rest string) string {
		return "<item><title>" + title + "</title>" + notes + rest + "</item>"
	}
	two := func(a, b string) string { return item("A", "<link>"+a+"</link>") + item("B", "<link>"+b+"</link>") }
	for name, test := range map[string]struct{ items, want string }{
		"no link":             {item("A", `<enclosure url="http://cdn.test/1.mp3"/>`), "/rss#entry"},
		"a recording's link":  {item("A", "<link>/1.mp3</link>"), "/rss#entry"},
		"anchors":             {two("/notices#a", "/notices#b"), "/notices#a /notices#b"},
		"the show's page":     {two("/show", "/show"), "/show#entry /show#entry"},
		"another site's page": {two("http://b.test/#a", "http://b.test/#b"), "/rss#entry /rss#entry"},
		"pages with a mark":   {two("/a#from=rss", "/b#from=rss"), "/a /b"},
		"comments":            {two("/a#comment-1", "/a#comment-2"), "/a /a"},
		"no link and no text": {"<item><title>A</title></item>", ""},
	} {
		result := readItems(test.items)
		var got []string
		for _, link := range result.Links {
			got = append(got, strings.TrimPrefix(link.Target.String(), "http://a.test"))
			if hasText := job.HasBody(result.FeedTexts[link.GetUrl()]); hasText != link.Target.IsPart() {
				t.Errorf("%s: whether %s has a text is %v", name, link.Target, hasText)
			}
		}
		short := regexp.MustCompile(`entry-\w+`).ReplaceAllString(strings.Join(got, " "), "entry")
		if short != test.want || strings.Contains(short, "#") && len(slices.Compact(got)) != len(result.Links) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFeedsEntryFillsInAuthorsAndAddsItsCategories(t *testing.T) {
	document := readItems(`<item><link>/a</link><dc:creator>Ann "Red" Lee</dc:creator>` +
		`<category>oats</category><category>Paid</category></item>`).FeedTexts["http://a.test/a"]
	unsigned, signed := &furrowv1.Page{}, &furrowv1.Page{Authors: []string{"Bo Ek"}, Tags: []string{"Oats"}}
	for page, want := range map[*furrowv1.Page]string{unsigned: `Ann "Red" Lee;oats;Paid`, signed: "Bo Ek;Oats;Paid"} {
		takeFeedNames(page, document)
		if got := strings.Join(append(page.GetAuthors(), page.GetTags()...), ";"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
