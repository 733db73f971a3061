package crawl

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/archive/retention"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/store"
)

// quietSite has about two stories in a month.
const quietSite = "site24.test"

// poll adds a named consumer's new events to those of each post.
func (c *coordinator) poll(consumer string, filter *furrowv1.ArticleFilter, events map[string]string) {
	reader := must(c.db.Consumer(consumer))
	must(0, c.db.CheckKept("", reader.Position))
	batch := must(c.db.Changes(reader.Seq, filter, 10_000))
	for _, entry := range batch.Entries {
		events[strings.TrimSuffix(entry.Article.GetUrl(), movedSuffix)] += fmt.Sprintf("%v %d;", entry.Kind, entry.Revision)
	}
	must(0, c.db.UpdateConsumer(reader.Name, func(reader *store.Consumer) error {
		reader.Seq = batch.Through
		return nil
	}))
}

func TestThirtyDaysOfTwoHundredSites(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes tens of thousands of requests")
	}
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	w := newWorld(start)
	c := newCoordinator(t, buildPlugins(t), w, w.clock)
	settings := &furrowv1.CrawlSettings{Topic: "any", Watch: new(true), MinRevisit: durationpb.New(time.Hour), MaxRevisit: durationpb.New(day), Delay: durationpb.New(time.Second)}
	for host := range w.sites {
		settings.Seeds = append(settings.Seeds, "http://"+host+"/")
	}
	must(c.Start(t.Context(), settings))

	limits := retention.Limits{Bytes: 6 << 20}
	events, quiet, largest, flagged := map[string]string{}, map[string]string{}, int64(0), 0
	for step := 1; step <= 4*simDays; step++ {
		w.limit.Store(start.Add(time.Duration(step) * day / 4).UnixNano())
		select {
		case <-w.arrived:
		case <-time.After(time.Minute):
			t.Fatalf("stuck at %v: %v", w.Now(), must(c.Get("any")))
		}
		c.poll("all", nil, events)
		c.poll("quiet", &furrowv1.ArticleFilter{Site: quietSite}, quiet)
		largest = max(largest, must(c.db.UsedBytes()))
		flagged = max(flagged, len(must(c.Get("any")).GetFlaggedSources()))
		must(0, (&retention.Sweeper{Limits: limits, DB: c.db, Exclusively: c.Exclusively}).Sweep(t.Context()))
		if step%7 == 0 {
			must(0, c.turnOn(t.Context(), must(c.db.Crawl("any")), func(s *state.State) error {
				return syscall.Kill(s.Plugins()[step%3].Process().PID(), syscall.SIGKILL)
			}))
		}
		if step%23 == 0 {
			c.close()
			c.start()
		}
	}

	posts := 0
	for _, site := range w.sites {
		for _, p := range site.posts {
			want := "EVENT_KIND_NEW 1;"
			if posts++; !p.edited.IsZero() {
				want += "EVENT_KIND_UPDATED 2;"
			} else if !p.deleted.IsZero() {
				want += "EVENT_KIND_RETRACTED 2;"
			}
			if strings.Contains(p.url, quietSite) && quiet[p.url] != want {
				t.Errorf("%s: the polling consumer got %q, want %q", p.url, quiet[p.url], want)
			}
			if events[p.url] != want {
				t.Errorf("%s, published %v: got %q, want %q", p.url, p.published, events[p.url], want)
			}
		}
	}
	kept := len(must(c.db.Entries(0, nil, 10_000)).Entries)
	t.Logf("%d articles in %d requests; %d are kept, in at most %d bytes", posts, w.requests.Load(), kept, largest)
	if len(events) != posts || largest > limits.Bytes || kept == 0 || kept > posts*2/3 || flagged == 0 {
		t.Errorf("events for %d of %d articles, %d kept, at most %d bytes, and %d sources flagged", len(events), posts, kept, largest, flagged)
	}
}
