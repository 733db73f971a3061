package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const threeForms = `<form action=/login><input name=user><input type=password name=pass></form>
	<form action=/comment><input name=name><textarea name=text></textarea></form>
	<form action=/find method=post role=search><input name=q></form>
	<form action=/search><input name=q><select name=year><option>2024<option>2025</select><button>Search</button></form>`

// searchOnly has 200 stories, every other one on bees. Its search shows five at a time, and reads only headlines.
func searchOnly() pages {
	beeNews, otherNews := strings.Fields("honey hive beekeeper swarm"), strings.Fields("opera senate tennis cinema comet")
	site, headlines := pages{"/": "<!doctype html><h1>Archive</h1>" + threeForms}, make([]string, 200)
	for i := range headlines {
		words := otherNews[i%5]
		if headlines[i] = words + " talks drag on"; i%2 == 0 {
			words, headlines[i] = beeWords, beeNews[i/2%4]+" and "+beeNews[i/8%4]
		}
		site[fmt.Sprint("/item/", i)] = retold(headlines[i], about(words, fmt.Sprint(i))) + threeForms
	}
	site["*"] = byRequest(func(r *http.Request) any {
		query, found := r.URL.Query(), []string{}
		for i, headline := range headlines {
			if slices.Contains(strings.Fields(headline), query.Get("q")) && query.Get("year") == fmt.Sprint(2024+i/100) {
				found = append(found, fmt.Sprint("/item/", i), headline)
			}
		}
		page, _ := strconv.Atoi(query.Get("page"))
		if found = found[min(10*page, len(found)):]; len(found) == 0 {
			return "<!doctype html><h1>No results</h1>" + links("/") + threeForms
		}
		list := teasers(found[:min(10, len(found))]...) + threeForms
		if query.Set("page", fmt.Sprint(page+1)); len(found) > 10 {
			list += `<a href="/search?` + query.Encode() + `">Next</a>`
		}
		return list
	})
	return site
}

func TestASearchOnlyArchiveIsFoundAndNoOtherFormSubmitted(t *testing.T) {
	w := serve(t, searchOnly())
	d := startDaemon(t, w)
	equal(t, "without forms", len(d.crawl(&furrowv1.CrawlSettings{Name: "plain", TopicFile: beeTopic})), 0)
	settings := &furrowv1.CrawlSettings{TopicFile: beeTopic, Forms: new(true), MaxPages: new(int64(30))}
	d.crawl(settings)
	settings.MaxPages = new(int64(0))
	// The topic's own terms are in three quarters of the headlines. The rest takes terms that were learnt.
	if found := d.crawl(settings); len(found) < 90 {
		t.Errorf("found %d of 100 in %s", len(found), w.order())
	}
	equal(t, "other forms", len(w.requests("/login"))+len(w.requests("/comment"))+len(w.requests("/find")), 0)
}

func TestFormsKeepTheirBudgetAndRobots(t *testing.T) {
	site := searchOnly()
	site["http://shut.test/"], site["http://shut.test/robots.txt"] = site["/"], "User-agent: *\nDisallow: /search"
	w := serve(t, site)
	startDaemon(t, w).crawl(&furrowv1.CrawlSettings{Seeds: []string{home, "http://shut.test/"}, TopicFile: beeTopic, Forms: new(true), MaxFormRequests: new(int32(7))})
	equal(t, "queries", len(w.requests("farm.test/search")), 7)
	equal(t, "forbidden queries", len(w.requests("shut.test/search")), 0)
}

func TestAnAccountGoesToItsSiteAloneAndIsNeverShown(t *testing.T) {
	const secret = "s3cret-value"
	w := serve(t, pages{"/": links("/out", "http://www.farm.test/a", "http://bank.test/"), "/out": redirect("http://other.test/b"), "*": story("Any")})
	d := startDaemon(t, w)
	cookies := writeFile(t, "cookies.txt", "# Netscape HTTP Cookie File\r\n.farm.test\tTRUE\t/\tFALSE\t0\tsession\t"+secret+"\r\n.bank.test\tTRUE\t/\tFALSE\t0\tmoney\t"+secret+"\r\n")
	args := []string{"crawl", "--server", d.address, "--topic", "any", "--seed", home, "--scope", "web", "--delay", "0s"}
	r := furrow(t, append(args, "--site-cookies", "farm.test="+cookies, "--site-header", "farm.test=Authorization: Bearer "+secret)...)
	for _, request := range w.requests("") {
		want := map[bool]string{true: "session=" + secret + "Bearer " + secret}[strings.Contains(request.url, "farm.test")]
		equal(t, request.url, request.header.Get("Cookie")+request.header.Get("Authorization"), want)
	}
	equal(t, "other sites", len(w.requests("other.test/b"))+len(w.requests("bank.test/")), 3)
	shown := r.stdout + r.stderr + furrow(t, "status", "--server", d.address).stdout + furrow(t, "backup", "--server", d.address).stdout +
		fails(t, append(args, "--site-header", "Bearer "+secret)...) + fails(t, append(args, "--site-header", "farm.test=Bearer "+secret)...)
	contains(t, fails(t, append(args, "--site-cookies", "none.test="+cookies)...), "no live cookie for none.test")
	equal(t, "the secret is shown", strings.Contains(shown+d.stop(syscall.SIGTERM).stderr, secret), false)
}
