package api

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

func (w *world) startFromNow(consumer string) {
	must(w.RegisterConsumer(context.Background(), &furrowv1.RegisterConsumerRequest{Name: consumer, FromNow: true}))
}

// brief acknowledges a briefing, and lists the ids of its articles in order.
func (w *world) brief(consumer string) string {
	reply := must(w.GetBriefing(context.Background(), &furrowv1.GetBriefingRequest{Consumer: consumer}))
	must(w.Acknowledge(context.Background(), &furrowv1.AcknowledgeRequest{
		Consumer: consumer, Cursor: reply.GetCursor(), BriefedAt: timestamppb.New(w.now),
	}))
	var ids []string
	for _, section := range reply.GetDigest().GetSections() {
		for _, story := range section.GetStories() {
			ids = append(ids, story.GetArticle().GetId())
			for _, other := range story.GetOtherSources() {
				ids = append(ids, other.GetArticleId())
			}
		}
	}
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestFromNowLeavesOutLaterFindsThatAreOverADayOld(t *testing.T) {
	w := newWorld(t)
	w.now = time.Date(2030, 1, 10, 1, 0, 0, 0, time.UTC)
	began := w.now
	w.startFromNow("alert")
	w.startFromNow("morning")
	w.restart()
	w.now = w.now.AddDate(0, 1, 0)
	// The last two are dates without a time, and in the west the later one has not yet ended.
	for _, hours := range []time.Duration{-2, 23, 26, 480, 25, 49} {
		w.put(0, version{crawl: "c", site: "a", path: fmt.Sprint(hours), published: began.Add(-hours * time.Hour)})
	}
	w.want(t, &request{Consumer: "alert"}, "NEW 1, NEW 2, NEW 5")
	if got := w.brief("morning"); got != "1 2 5" {
		t.Errorf("the briefing has %s", got)
	}
	w.reset("alert")
	w.want(t, &request{Consumer: "alert"}, "NEW 1, NEW 2, NEW 3, NEW 4, NEW 5, NEW 6")
}

func TestBriefingsHaveEachArticleOnceWhateverTheClockDoes(t *testing.T) {
	w := newWorld(t)
	add := func(crawl, path string) { w.put(0, version{crawl: crawl, site: "a", path: path, text: path}) }
	want := func(ids string) {
		t.Helper()
		if got := w.brief("morning"); got != ids {
			t.Errorf("got %q, want %q", got, ids)
		}
	}
	add("c", "rye")
	must(w.GetBriefing(t.Context(), &furrowv1.GetBriefingRequest{Consumer: "morning"})) // and never sent
	want("1")
	w.now = w.now.Add(-2 * time.Hour)
	add("c", "oats")
	w.restart()
	w.now = w.now.AddDate(0, 0, 5)
	add("c", "hops")
	want("2 3")
	add("d", "rye")
	w.put(0, version{crawl: "c", site: "b", isCopy: true})
	want("")
	if got := must(w.db.Consumers("", -1))[0].GetBriefedAt().AsTime(); !got.Equal(w.now) {
		t.Errorf("the last briefing was at %v, want %v", got, w.now)
	}
	_, err := w.GetBriefing(t.Context(), &furrowv1.GetBriefingRequest{Consumer: "morning", Filter: &filter{Match: "rye"}})
	wantCode(t, err, codes.FailedPrecondition)
}

func TestURLThatTwoCrawlsFoundIsSentAndFoundOnce(t *testing.T) {
	w := newWorld(t)
	w.put(0, version{crawl: "c", site: "a", path: "1", text: "wheat", category: "crops"})
	w.put(0, version{crawl: "d", site: "b", path: "1", text: "wheat"})
	w.put(0, version{crawl: "d", site: "a", path: "1", text: "wheat", category: "trade"})
	w.want(t, &request{}, "NEW 1, NEW 2, NEW 3")
	w.want(t, &request{DistinctUrls: true}, "NEW 1, NEW 2")
	w.want(t, &request{DistinctUrls: true, Filter: &filter{Crawl: "d"}}, "NEW 2, NEW 3")
	w.want(t, &request{DistinctUrls: true, Filter: &filter{Category: "trade"}}, "NEW 3")
	for wanted, want := range map[*filter]int{{}: 2, {Category: "crops"}: 1, {IncludeDuplicates: true}: 3} {
		found := must(w.SearchArticles(t.Context(), &furrowv1.SearchArticlesRequest{Query: "wheat", Filter: wanted}))
		if got := len(found.GetResults()); got != want {
			t.Errorf("%v: found %d, want %d", wanted, got, want)
		}
	}
}

func TestReaderOfDistinctURLsMissesNoneAndRepeatsOnlyAfterAChange(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	rapid.Check(t, func(t *rapid.T) {
		w, sent, changed := newWorld(t), map[string]int{}, map[string]bool{}
		w.write("c", func(*store.Tx, int64) {})
		reader := &request{Filter: drawFilter(t), DistinctUrls: true}
		read := func(*rapid.T) {
			must(0, w.stream(reader, func(m *message) error {
				sent[m.GetArticle().GetUrl()]++
				return nil
			}))
		}
		t.Repeat(map[string]func(*rapid.T){"read": read, "find": func(t *rapid.T) {
			v := drawVersion(t)
			v.path = rapid.SampledFrom([]string{"1", "2"}).Draw(t, "path")
			var id int64
			for _, other := range slices.Sorted(maps.Keys(w.stored)) {
				if was := w.stored[other]; was.crawl == v.crawl && was.url() == v.url() {
					id, changed[v.url()] = other, true
				}
			}
			w.put(id, v)
		}})
		read(t)
		for _, entry := range must(w.db.Entries(0, reader.GetFilter(), 1000)).Entries {
			if url := entry.Article.GetUrl(); sent[url] == 0 || sent[url] > 1 && !changed[url] {
				t.Fatalf("%s was sent %d times", url, sent[url])
			}
		}
	})
}

func TestAlertOfFirstReportsHasAStoryOnce(t *testing.T) {
	for _, crawls := range [][]string{{"c"}, {"c", "d"}} {
		w := newWorld(t)
		for _, crawl := range crawls {
			for i, text := range []string{
				"Fire destroyed the grain terminal at Port Lennick overnight, and two silos of barley collapsed. " +
					"The owner, Marwick Grain, said that 30,000 tonnes were lost. Investigators suspect a conveyor.",
				"Marwick Grain has lost 30,000 tonnes of barley in a fire at its Port Lennick terminal, where two " +
					"silos collapsed before dawn. A conveyor probably started the blaze, according to investigators.",
				"The dairy cooperative will cut its milk price by two cents in March, as butter stocks grow.",
				"Vets have found bluetongue in sheep near the border, and markets there will close for a month.",
			} {
				w.put(0, version{crawl: crawl, site: fmt.Sprint("s", i), path: "1", text: text})
			}
		}
		w.want(t, &request{DistinctUrls: true, Filter: &filter{FirstReports: true}}, "NEW 1, NEW 3, NEW 4")
	}
}
