package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments = map[string]any

// agent is an MCP client of `furrow mcp`. Anything but protocol on standard output would end its session.
type agent struct {
	*mcp.ClientSession
	t *testing.T
}

// toolReply has the fields of any tool's reply that the tests look at.
type toolReply struct {
	Total            int
	Results, Sources []struct{ ID, URL string }
	Stories          []struct{ Story string }
	Text             string
	NextPageToken    string `json:"next_page_token"`
	NextOffset       int    `json:"next_offset"`
	json             string
}

func startAgent(t *testing.T, flags ...string) agent {
	cmd := exec.Command(filepath.Join(bin, "furrow"), append([]string{"mcp"}, flags...)...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(limited(t), &mcp.CommandTransport{Command: cmd, TerminateDuration: patience}, nil)
	check(t, err)
	t.Cleanup(func() { check(t, session.Close()) })
	return agent{session, t}
}

func (a agent) try(tool string, with arguments, wantError bool) string {
	a.t.Helper()
	result, err := a.CallTool(limited(a.t), &mcp.CallToolParams{Name: tool, Arguments: with})
	check(a.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != wantError || len(text) > 8000 {
		a.t.Fatalf("%s %v gave %d bytes: %.500s", tool, with, len(text), text)
	}
	return text
}

func (a agent) call(tool string, with arguments) (reply toolReply) {
	a.t.Helper()
	reply.json = a.try(tool, with, false)
	check(a.t, json.Unmarshal([]byte(reply.json), &reply))
	return reply
}

func (a agent) tools() string {
	var names []string
	for tool, err := range a.Tools(limited(a.t), nil) {
		check(a.t, err)
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestAnAgentGetsSmallRepliesWithURLs(t *testing.T) {
	site := newsSite(12)
	site["/story/000"] = retold("Oats & rye", strings.Repeat(about(beeWords, "long"), 12), published("2020-03-02"))
	d := startDaemon(t, serve(t, site))
	stored := d.crawl(&settings{Name: "farm"})
	a := startAgent(t, "--server", d.address)
	equal(t, "tools", a.tools(), "article search sources stories trends")

	first := a.call("search", arguments{"query": "story", "since": nil})
	rest := a.call("search", arguments{"query": "story", "page_token": first.NextPageToken})
	equal(t, "total and pages", fmt.Sprint(first.Total, len(first.Results), len(rest.Results), rest.NextPageToken), "11 10 1")
	contains(t, a.call("search", arguments{"about": "Why are oats dear?"}).json, home+"/story/000", "Oats & rye", `"2020-03-02"`)
	contains(t, a.call("search", arguments{"query": "oats dear"}).json, "as about")
	equal(t, "a query narrows a question", a.call("search", arguments{"about": "oats story", "query": "-rye"}).Total, 11)
	equal(t, "the latest", a.call("search", arguments{"until": "2021-01-01"}).Results[0].URL, home+"/story/000")

	part := a.call("article", arguments{"id": home + "/story/000"})
	text := part.Text
	for part.NextOffset > 0 {
		part = a.call("article", arguments{"id": home + "/story/000", "offset": part.NextOffset})
		text += part.Text
	}
	for _, article := range stored {
		equal(t, "is the text of "+article.GetUrl(), text == article.GetText(), article.GetHeadline() == "Oats & rye")
	}

	stories := a.call("stories", arguments{"since": "2020-01-01", "until": "2021-01-01"})
	equal(t, "a story's article", a.call("search", arguments{"story": stories.Stories[0].Story}).Results[0].URL, home+"/story/000")
	equal(t, "where more stories begin", a.call("stories", arguments{"limit": 1, "since": "2020-01-01"}).NextOffset, 1)
	contains(t, a.call("trends", arguments{"query": "oats", "by": "month"}).json, `{"2020-03-01":1}`)
	contains(t, a.call("trends", nil).json, "the last 120", time.Now().UTC().Format("2006-"))
	contains(t, a.call("sources", nil).json, `"crawls":["farm"]`, home, `"articles":12`)

	for _, mistake := range []struct {
		tool string
		with arguments
		mend string
	}{
		{"search", arguments{"query": "oats", "since": "last week"}, "since: expected a date"},
		{"search", arguments{"query": "colour:red"}, "query: "},
		{"search", arguments{"words": "oats"}, "words"},
		{"stories", arguments{"query": "colour:red"}, "query: "},
		{"trends", arguments{"by": "year"}, "day, week or month"},
		{"sources", arguments{"crawl": "frm"}, "the crawls are: farm"},
		{"article", arguments{"id": "999"}, "from a reply of search"},
		{"article", arguments{"id": home + "/none"}, "from a reply of search"},
		{"article", arguments{"id": stored[0].GetId(), "offset": 1e9}, "next_offset"},
	} {
		contains(t, a.try(mistake.tool, mistake.with, true), mistake.mend)
	}
}

func TestAnAgentFetchesAndMarksOnlyIfAllowedAndHoldsNoDatabase(t *testing.T) {
	site := newsSite(2)
	site["/unlinked"] = story("Figs")
	w := serve(t, site)
	db, crawl := crawlArgs(t, w)
	contains(t, fails(t, "mcp", "--db", db), "no database")
	furrow(t, crawl...)

	a := startAgent(t, "--db", db, "--allow-fetch", "--allow-mark", "--proxy", w.URL)
	equal(t, "tools", a.tools(), "article mark read search sources stories trends")
	contains(t, a.call("read", arguments{"url": home + "/unlinked"}).json, `"headline":"Figs"`)
	contains(t, a.try("read", arguments{"url": home + "/gone"}, true), "404")
	contains(t, a.call("mark", arguments{"irrelevant": []string{home + "/story/000"}, "relevant": []string{home + "/story/001"}}).json, `"retracted":1`)
	equal(t, "articles left", len(a.call("search", nil).Results), 1)
	furrow(t, append(crawl, "--retain-age", "90d")...) // it needs a coordinator of its own

	guarded := startAgent(t, "--db", db, "--allow-fetch")
	contains(t, guarded.try("read", arguments{"url": w.URL + "/guarded"}, true), "private")
	equal(t, "requests past the guard", len(w.requests("/guarded")), 0)
}
