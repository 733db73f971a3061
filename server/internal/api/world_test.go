package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

type (
	filter  = furrowv1.ArticleFilter
	request = furrowv1.StreamArticlesRequest
	message = furrowv1.StreamArticlesResponse
)

// world is a service over a real database, whose articles a test writes itself. Each write takes a minute.
type world struct {
	*service
	path string
	now  time.Time
	// stored has each article's last version.
	stored map[int64]version
	urlIDs map[int64]int64
}

// version is all that a filter can ask of an article.
type version struct {
	crawl, text, site, category string
	relevance                   float64
	year                        int
	offTopic, isCopy            bool
	// path is that of a URL at which the article stays. Without one, it moves with each version.
	path string
	// published stands in for the year. At midnight it is a date without a time.
	published time.Time
}

func (v version) url() string {
	return "http://" + v.site + ".test/" + v.path
}

func newWorld(t interface{ Cleanup(func()) }) *world {
	folder := must(os.MkdirTemp("", "stream"))
	w := &world{path: filepath.Join(folder, "x.db"), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	w.stored, w.urlIDs = map[int64]version{}, map[int64]int64{}
	w.open()
	t.Cleanup(func() {
		_ = w.db.Close()
		_ = os.RemoveAll(folder)
	})
	return w
}

func (w *world) open() {
	w.service = &service{db: must(store.Open(w.path))}
	w.db.Clock = func() time.Time { return w.now }
}

func (w *world) restart() {
	must(0, w.db.Close())
	w.open()
}

func (w *world) write(crawl string, write func(t *store.Tx, crawlID int64)) {
	w.now = w.now.Add(time.Minute)
	record, _ := w.db.Crawl(crawl)
	must(0, w.db.Update(func(t *store.Tx) {
		if record == nil {
			record = &store.Crawl{ID: t.AddCrawl(crawl, w.now)}
		}
		write(t, record.ID)
	}))
}

// put stores a new article if id is zero, and otherwise another version, with the event that a crawl would send.
func (w *world) put(id int64, v version) {
	was, exists := w.stored[id]
	a := store.Amendment{To: w.articleOf(id, v)}
	if exists {
		a.From, v.crawl = w.articleOf(id, was), was.crawl
	}
	switch {
	case !v.offTopic && (was.offTopic || was.isCopy != v.isCopy):
		a.Event = furrowv1.EventKind_EVENT_KIND_NEW
	case !v.offTopic:
		a.Event = furrowv1.EventKind_EVENT_KIND_UPDATED
	case !was.offTopic:
		a.Event = furrowv1.EventKind_EVENT_KIND_RETRACTED
	}
	w.write(v.crawl, func(t *store.Tx, crawlID int64) {
		a.To.URLID = w.urlIDs[id]
		if v.path == "" || !exists {
			address := fmt.Sprintf("http://%s/%s", a.To.Story.Site, cmp.Or(v.path, fmt.Sprint(w.now.Unix())))
			url := &store.URL{Location: must(weburl.Parse(address))}
			t.SaveURL(crawlID, url)
			a.To.URLID = url.ID
		}
		t.Apply(crawlID, &store.Change{Articles: []store.Amendment{a}})
	})
	w.stored[a.To.ID], w.urlIDs[a.To.ID] = v, a.To.URLID
}

func (w *world) articleOf(id int64, v version) *store.Article {
	article := &store.Article{
		ID:      id,
		Page:    &furrowv1.Page{Text: v.text, Language: "en"},
		Story:   &dedup.Story{Site: v.site + ".test", Published: time.Date(2020+v.year, 6, 1, 0, 0, 0, 0, time.UTC)},
		Verdict: &furrowv1.Verdict{Relevant: !v.offTopic, Category: v.category, Relevance: v.relevance},
		SeenAt:  w.now,
	}
	if v.path != "" {
		article.Page.Url = v.url()
	}
	if !v.published.IsZero() {
		article.Story.Published = v.published
		article.Page.PublishedTimeKnown = v.published.Hour() > 0
	}
	if v.isCopy {
		article.DuplicateOf = 1 << 30
	}
	return article
}

func (w *world) add(texts ...string) {
	for _, text := range texts {
		w.put(0, version{crawl: "c", site: "a", text: text})
	}
}

func (w *world) label(site, tier string) {
	seeds := map[weburl.URL]store.Labels{must(weburl.Parse("http://" + site + ".test/")): {"tier": tier}}
	w.write("c", func(t *store.Tx, crawlID int64) { t.SetLabels(crawlID, seeds, nil) })
}

// expire has retention remove what is older than some minutes, and returns the ids of those articles.
func (w *world) expire(minutes int) (ids []int64) {
	cutoff := w.now.Add(-time.Duration(minutes) * time.Minute)
	for _, crawl := range must(w.db.Crawls(0, -1)) {
		must(0, w.db.Update(func(t *store.Tx) { t.RemoveOldArticles(crawl.ID, cutoff) }))
	}
	must(0, w.db.Update(func(t *store.Tx) { t.RemoveOldState(cutoff) }))
	return w.forgetRemoved()
}

func (w *world) deleteCrawl(name string) {
	if crawl, err := w.db.Crawl(name); err == nil {
		must(0, w.db.DeleteCrawl(crawl.ID))
	}
	w.forgetRemoved()
}

func (w *world) forgetRemoved() (ids []int64) {
	for id := range w.stored {
		if _, _, err := w.db.StoredArticle(id); errors.Is(err, store.ErrNotFound) {
			delete(w.stored, id)
			ids = append(ids, id)
		}
	}
	return ids
}

// sink is the client's end of a stream.
type sink struct {
	grpc.ServerStream
	handle func(*message) error
}

func (sink) Context() context.Context { return context.Background() }

func (s sink) Send(m *message) error { return s.handle(m) }

func (w *world) acknowledge(consumer, cursor string) error {
	_, err := w.Acknowledge(context.Background(), &furrowv1.AcknowledgeRequest{Consumer: consumer, Cursor: cursor})
	return err
}

func (w *world) reset(consumer string) {
	must(w.ResetConsumer(context.Background(), &furrowv1.ResetConsumerRequest{Name: consumer}))
}

// stream gives each message to handle. A consumer then acknowledges it; other readers keep its cursor in the request.
func (w *world) stream(req *request, handle func(*message) error) error {
	req.IncludeProgress = true
	return withCode(w.StreamArticles(req, sink{handle: func(m *message) error {
		if req.GetConsumer() == "" {
			req.After = m.GetCursor()
			return handle(m)
		}
		if err := handle(m); err != nil {
			return err
		}
		return w.acknowledge(req.GetConsumer(), m.GetCursor())
	}}))
}

// poll describes what a stream sends, as in "NEW 1, RETRACTED 1".
func (w *world) poll(req *request) (string, error) {
	var events []string
	err := w.stream(req, func(m *message) error {
		if m.GetArticle() != nil {
			events = append(events, strings.TrimPrefix(m.GetKind().String(), "EVENT_KIND_")+" "+m.GetArticle().GetId())
		}
		return nil
	})
	return strings.Join(events, ", "), err
}
