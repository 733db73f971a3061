package crawl

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/retention"
	"github.com/furrow/furrow/server/internal/crawl/rejudge"
	"github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// orchard has six stories on pears and six on chess, and a link that never answers, so that a watch has a lease out.
func orchard(out http.ResponseWriter, r *http.Request) {
	subject, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case r.Host == "slow.orchard.test" && r.URL.Path == "/":
		<-r.Context().Done()
	case r.URL.Path == "/":
		for i := range 6 {
			_, _ = fmt.Fprintf(out, `<li><a href="/pear/%d">News %[1]d</a><li><a href="/chess/%[1]d">News %[1]d</a>`, i)
		}
	case subject == "pear" || subject == "chess":
		text := strings.Repeat("All the talk was of "+subject+" today. ", 4) + crawltest.Text(r.URL.Path)
		_, _ = fmt.Fprintf(out, "<html lang=en><article><h1>News of %s</h1><p>%s</p></article>", subject, text)
	default:
		http.NotFound(out, r)
	}
}

// pears is a crawl of the orchard that has found all its stories.
type pears struct {
	*coordinator
	t *testing.T
}

const orchardHome = "http://orchard.test"

func newPears(t *testing.T, plugins string, keepRunning bool) pears {
	c := pears{newCoordinator(t, plugins, http.HandlerFunc(orchard), nil), t}
	must(c.Start(t.Context(), &furrowv1.CrawlSettings{
		Name: "pears", Keywords: []string{"pear"}, Literal: new(true), Watch: new(true), Delay: durationpb.New(0),
		Seeds: []string{orchardHome + "/", "http://slow.orchard.test/"}, Timeout: durationpb.New(time.Hour),
	}))
	c.await("every story is stored", func() bool {
		return must(rejudge.CountArticles(c.db.Committed(c.record().ID))) == 12
	})
	if !keepRunning {
		must(0, c.Pause("pears"))
	}
	return c
}

func (c pears) record() *store.Crawl { return must(c.db.Crawl("pears")) }

func (c pears) await(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatal("it never came true that " + what)
		}
	}
}

// delivered counts the stored articles that are on topic, as in "6 pear, 0 chess".
func (c pears) delivered() string {
	counts := map[string]int{}
	for _, article := range must(c.db.Committed(c.record().ID).ArticlesBefore(math.MaxInt64)) {
		if article.Delivered() {
			counts[strings.Split(article.Page.GetUrl(), "/")[3]]++
		}
	}
	return fmt.Sprintf("%d pear, %d chess", counts["pear"], counts["chess"])
}

func (c pears) update(given *furrowv1.CrawlSettings) error {
	return c.Update(c.t.Context(), &furrowv1.UpdateCrawlRequest{Name: "pears", Settings: given})
}

func (c pears) reclassify(dryRun bool) *furrowv1.ReclassifyCrawlResponse {
	return must(c.Reclassify(c.t.Context(), &furrowv1.ReclassifyCrawlRequest{Name: "pears", DryRun: dryRun}))
}

func (c pears) mark(request *furrowv1.MarkArticlesRequest) *furrowv1.MarkArticlesResponse {
	request.Crawl = "pears"
	return must(c.Mark(c.t.Context(), request))
}

// owe leaves the crawl as a kill does that comes just after a mark.
func (c pears) owe() {
	id := c.record().ID
	must(0, c.db.Update(func(t *store.Tx) { t.SetJudging(id, store.Judging{Round: 1, Owed: true, Final: true}) }))
}

func (c pears) marks() map[string]bool { return must(c.db.Committed(c.record().ID).MarkedURLs()) }

func (c pears) isDelivered(path string) bool {
	records := c.db.Committed(c.record().ID)
	return must(records.ArticleAt(must(records.FindURL(must(weburl.Parse(orchardHome + path)))).ID)).Delivered()
}

func (c pears) expect(what string, got, want any) {
	c.t.Helper()
	if got != want {
		c.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestOperationsDoTheSameToARunningAndAStoppedCrawl(t *testing.T) {
	operations := map[string]func(pears){
		"an update is stored": func(c pears) {
			must(0, c.update(&furrowv1.CrawlSettings{MaxDepth: new(int32(7))}))
			c.expect("depth", must(c.db.Settings(c.record().ID)).GetMaxDepth(), int32(7))
		},
		"an update whose plugin fails leaves no trace": func(c pears) {
			c.expect("refused", c.update(&furrowv1.CrawlSettings{Strategy: new("none"), MaxDepth: new(int32(7))}) != nil, true)
			c.expect("depth", must(c.db.Settings(c.record().ID)).MaxDepth, (*int32)(nil))
		},
		"marks go by the topic of the latest update": func(c pears) {
			c.mark(&furrowv1.MarkArticlesRequest{Relevant: []string{orchardHome + "/pear/0"}})
			must(0, c.update(&furrowv1.CrawlSettings{Keywords: []string{"chess"}}))
			c.mark(&furrowv1.MarkArticlesRequest{Unmark: []string{orchardHome + "/pear/0"}})
			c.expect("by a mark", c.delivered(), "0 pear, 6 chess")
		},
		"reclassifying applies a new topic": func(c pears) {
			must(0, c.update(&furrowv1.CrawlSettings{Keywords: []string{"chess"}}))
			c.expect("listed by a dry run", len(c.reclassify(true).GetChanges()), 12)
			c.expect("after the dry run", c.delivered(), "6 pear, 0 chess")
			reply := c.reclassify(false)
			c.expect("counts", [3]int64{reply.GetPages(), reply.GetAdded(), reply.GetRetracted()}, [3]int64{12, 6, 6})
			c.expect("afterwards", c.delivered(), "0 pear, 6 chess")
		},
		"a mark decides its article, and the next overrules it": func(c pears) {
			reply := c.mark(&furrowv1.MarkArticlesRequest{Irrelevant: []string{orchardHome + "/pear/1"}})
			c.expect("marks", reply.GetMarks(), int64(1))
			c.reclassify(false)
			c.expect("marked off topic", c.isDelivered("/pear/1"), false)
			c.mark(&furrowv1.MarkArticlesRequest{Relevant: []string{orchardHome + "/pear/1"}})
			c.expect("marked on topic", c.isDelivered("/pear/1"), true)
			c.expect("revision", must(c.db.Revision(c.record().ID)).GetNumber() >= 2, true)
		},
		"a mark whose caller leaves is applied": func(c pears) {
			ctx, cancel := context.WithCancel(c.t.Context())
			cancel()
			_, _ = c.Mark(ctx, &furrowv1.MarkArticlesRequest{Crawl: "pears", Irrelevant: []string{orchardHome + "/pear/1"}})
			c.await("it is listed", func() bool { return len(c.marks()) == 1 })
			c.expect("delivered", c.isDelivered("/pear/1"), false)
		},
		"a mark that does not wait has decided its article, and the rest follows": func(c pears) {
			must(0, c.update(&furrowv1.CrawlSettings{Keywords: []string{"chess"}}))
			reply := c.mark(&furrowv1.MarkArticlesRequest{Irrelevant: []string{orchardHome + "/pear/1"}, MaxWait: durationpb.New(0)})
			c.expect("delivered", c.isDelivered("/pear/1"), false)
			c.expect("marks", reply.GetMarks(), int64(1))
			c.await("the status says that it is done", func() bool { return must(c.Get("pears")).GetProgress().GetJudging() == nil })
			c.expect("afterwards", c.delivered(), "0 pear, 6 chess")
		},
		"the next coordinator takes up marks that were cut off": func(c pears) {
			must(0, c.update(&furrowv1.CrawlSettings{Keywords: []string{"chess"}}))
			c.owe()
			c.close()
			c.start()
			c.await("the archive is judged", func() bool { return c.delivered() == "0 pear, 6 chess" })
		},
		"retention removes articles and spares a lease": func(c pears) {
			sweeper := &retention.Sweeper{Limits: retention.Limits{Age: time.Nanosecond}, DB: c.db, Exclusively: c.Exclusively}
			must(0, sweeper.Sweep(c.t.Context()))
			c.expect("left", c.delivered(), "0 pear, 0 chess")
			c.expect("seeds", len(must(c.db.Seeds(c.record().ID))), 2)
		},
	}
	plugins := buildPlugins(t)
	for name, operate := range operations {
		for how, state := range map[string]furrowv1.CrawlState{"running": running, "stopped": paused} {
			t.Run(name+"/"+how, func(t *testing.T) {
				t.Parallel()
				c := newPears(t, plugins, state == running)
				c.expect("at first", c.delivered(), "6 pear, 0 chess")
				operate(c)
				c.expect("state", must(c.Status(c.record())).State, state)
				if state == paused {
					c.await("nothing is left open", func() bool { return c.handles.find("pears") == nil })
				}
			})
		}
	}
}

func TestMarksThatWereCutOffAreWarnedOfUntilACallOrARunTakesThemUp(t *testing.T) {
	plugins := buildPlugins(t)
	for _, takeUp := range []func(pears){
		func(c pears) { c.expect("added", c.mark(&furrowv1.MarkArticlesRequest{}).GetAdded(), int64(6)) },
		func(c pears) { must(0, c.Resume(t.Context(), "pears")) },
	} {
		c := newPears(t, plugins, false)
		c.await("the run has ended", func() bool { return c.handles.find("pears") == nil })
		must(0, c.update(&furrowv1.CrawlSettings{Keywords: []string{"chess"}}))
		c.owe()
		warned := func() bool { return strings.Contains(fmt.Sprint(must(c.Get("pears")).GetWarnings()), "cut off") }
		c.expect("warned", warned(), true)
		takeUp(c)
		c.await("the archive is judged", func() bool { return c.delivered() == "0 pear, 6 chess" })
		c.expect("warned afterwards", warned(), false)
	}
}
