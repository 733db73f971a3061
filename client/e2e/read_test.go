package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// readLine is what the tests look at in a line of `furrow read`.
type readLine struct {
	URL, Headline, Text, Error, Reason string
	RequestedURL                       string `json:"requested_url"`
	Relevant, Partial                  bool
}

func read(t *testing.T, input string, args ...string) (lines []readLine, _ result) {
	t.Helper()
	cmd := command(t, "furrow", append([]string{"read", "--delay", "0s"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	r := finish(cmd)
	for text := range strings.Lines(r.stdout) {
		var line readLine
		check(t, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	left, err := os.ReadDir(cmd.Dir)
	check(t, err)
	equal(t, "files left behind", len(left), 0)
	return lines, r
}

func TestReadGivesOneLineForEachURLInOrder(t *testing.T) {
	w := serve(t, pages{
		"/robots.txt": "User-agent: *\nDisallow: /shut", "/a": story("First"), "/": links("/a"),
		"/moved": redirect("/a"), "/loop": redirect("/loop"), "/to-shut": redirect("/shut/b"),
		"/flaky": inTurn(reply(http.StatusServiceUnavailable, ""), story("Second try")),
		"/cookie": byRequest(func(r *http.Request) any {
			if len(r.Cookies()) == 0 {
				return redirect("/cookie", "Set-Cookie", "seen=1")
			}
			return story("With a cookie")
		}),
		"http://busy.test/a": reply(http.StatusTooManyRequests, "", "Retry-After", "1800"),
	})
	var input string
	cases := [][2]string{
		{"/a", "First"}, {"/gone", "HTTP_ERROR"}, {"/a", "First"}, {"no URL", "UNSPECIFIED"}, {"/moved", "First"},
		{"/shut/a", "ROBOTS_DISALLOWED"}, {"/to-shut", "ROBOTS_DISALLOWED"}, {"/loop", "BAD_REDIRECT"},
		{"/", "NOT_ARTICLE"}, {"/flaky", "Second try"}, {"/cookie", "With a cookie"}, {"ftp://farm.test/a", "UNSPECIFIED"},
		{"http://busy.test/a", "HOST_DOWN"}, {"http://ads.test/a", "BLOCKED"},
	}
	for _, c := range cases {
		input += absolute(c[0]) + "\r\n\r\n"
	}
	lines, r := read(t, "\uFEFF# A list\r\n"+input, "--proxy", w.URL, "--block", "ads.test", "-")
	equal(t, "lines", len(lines), len(cases))
	for i, line := range lines {
		equal(t, "URL", line.RequestedURL, absolute(cases[i][0]))
		equal(t, cases[i][0], cmp.Or(line.Headline, strings.TrimPrefix(line.Reason, "REASON_")), cases[i][1])
		equal(t, "has an error", line.Error != "", line.Headline == "")
	}
	equal(t, "URL after a redirect", lines[4].URL, home+"/a")
	equal(t, "forbidden requests", len(w.requests("/shut"))+len(w.requests("ads.test")), 0)
	equal(t, "exit status", r.code, 1)
	contains(t, r.stderr, "9 of 14 URLs")
}

func TestReadJoinsLaterPagesAndJudges(t *testing.T) {
	pager := func(path string) string { return `<link rel=next href="` + path + `">` }
	site := reportSite()
	site["/long"] = retold("A long read", prose("one", 4), pager("/long?page=2"))
	site["/long?page=2"] = retold("A long read", prose("two", 4)+"<p>That was the last word on the pear harvest this year.</p>")
	site["/cut"] = retold("Cut short", prose("cut", 4), pager("/cut?page=2"))
	w := serve(t, site)
	lines, r := read(t, "", "--proxy", w.URL, "--match", "pear", home+"/long", home+"/cut")
	equal(t, "exit status with "+r.stderr, r.code, 0)
	equal(t, "paragraphs", strings.Count(lines[0].Text, "\n")+1, 9)
	equal(t, "partial", fmt.Sprint(lines[0].Partial, lines[1].Partial), "false true")
	equal(t, "relevant", fmt.Sprint(lines[0].Relevant, lines[1].Relevant), "true false")

	needsProgram(t, "pdftotext")
	lines, _ = read(t, "", "--proxy", w.URL, "--pdf", home+"/crop.pdf")
	equal(t, "headline", lines[0].Headline, "Wheat & barley outlook")
}

func TestReadRendersAndSendsALoginToItsSiteAlone(t *testing.T) {
	needsChromium(t)
	w := serve(t, pages{"/a": shell, "/app.js": app(""), "/api/a": story("Filled in"), "/out": redirect("http://other.test/x")})
	lines, _ := read(t, "", "--proxy", w.URL, "--render", "auto", "--timeout", "1m", "--site-header", "farm.test=X-Key: k", home+"/a", home+"/out")
	equal(t, "headline", lines[0].Headline, "Filled in")
	equal(t, "key at its site", w.requests("/out")[0].header.Get("X-Key"), "k")
	equal(t, "key elsewhere", w.requests("other.test/x")[0].header.Get("X-Key"), "")
}

func TestReadMeetsTheAddressGuard(t *testing.T) {
	w := serve(t, pages{"*": story("Private")})
	lines, _ := read(t, "", w.URL+"/a")
	equal(t, "reason", lines[0].Reason, "REASON_PRIVATE_ADDRESS")
	equal(t, "requests", len(w.requests("")), 0)
}

func TestASlowHostHoldsUpNoOtherRead(t *testing.T) {
	const others = 300
	proceed := make(chan struct{})
	w := serve(t, pages{"*": story("Quick"), "http://slow.test/a": byRequest(func(*http.Request) any {
		<-proceed
		return story("Slow")
	})})
	stream, err := startDaemon(t, w).ReadPages(limited(t))
	check(t, err)
	request := &furrowv1.ReadPagesRequest{Settings: &settings{Delay: durationpb.New(0)}, Urls: []string{"http://slow.test/a"}}
	for i := range others {
		request.Urls = append(request.Urls, fmt.Sprintf("http://h%d.test/%d", i%30, i))
	}
	check(t, stream.Send(request))
	eventually(t, "the others are fetched", func() bool { return w.fetches() == others+1 })
	close(proceed)
	for _, url := range request.GetUrls() {
		reply, err := stream.Recv()
		check(t, err)
		equal(t, "URL", reply.GetArticle().GetUrl(), url)
	}
	check(t, stream.Send(request))
	hasCode(t, errOf(stream.Recv()), codes.InvalidArgument, "settings")
}

func TestReadKeepsARunningCrawlsDelayAndStoresNothing(t *testing.T) {
	const delay = 200 * time.Millisecond
	w := serve(t, pages{"/": links("/a"), "/a": story("Crawled"), "/b": story("Read")})
	d := startDaemon(t, w)
	d.waitForArticles(d.begin(&settings{Watch: new(true), Delay: durationpb.New(delay)}), 1)
	lines, _ := read(t, "", "--db", d.db, home+"/b", home+"/b")
	equal(t, "headline", lines[1].Headline, "Read")
	equal(t, "the delay is kept", shortestGap(w.requests("")) >= delay, true)
	equal(t, "requests for robots.txt", len(w.requests("/robots.txt")), 1)
	equal(t, "stored", paths(d.articles(nil)), "/a")
}

func TestWorkersDoTheFetchingOfARead(t *testing.T) {
	w, own := serve(t, pages{"/a": story("Far away")}), alsoServe(t, nil)
	nats := startBroker(t)
	startWorker(t, w, "--nats", nats.url())
	lines, _ := read(t, "", "--server", startDaemon(t, own, "--nats", nats.url()).address, home+"/a")
	equal(t, "headline", lines[0].Headline, "Far away")
	equal(t, "requests by the coordinator", len(own.requests("")), 0)
}
