package api

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

func (w *world) want(t *testing.T, req *request, want string) {
	t.Helper()
	if got, err := w.poll(req); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func wantCode(t *testing.T, err error, want codes.Code) {
	t.Helper()
	if status.Code(err) != want {
		t.Errorf("got %v, want %v", err, want)
	}
}

func since(year int) *timestamppb.Timestamp {
	return timestamppb.New(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC))
}

func TestReaderOfAMatchHearsOfTheEditThatEndsItAndOfNoOther(t *testing.T) {
	w := newWorld(t)
	alert := &request{Consumer: "alert", IncludeChanges: true, Filter: &filter{Match: "anthrax"}}
	w.add("anthrax confirmed", "rain", "anthrax feared")
	w.want(t, alert, "NEW 1, NEW 3")
	w.put(1, version{text: "nothing found"})
	w.put(2, version{text: "more rain"})
	w.put(3, version{text: "page gone", offTopic: true})
	w.want(t, alert, "RETRACTED 1, RETRACTED 3")
}

func TestArticleThatIsEditedIntoAFilterArrivesOnce(t *testing.T) {
	w := newWorld(t)
	live := &request{Filter: &filter{Match: "anthrax"}}
	w.add("a sick herd")
	w.want(t, live, "")
	w.put(1, version{text: "anthrax feared"})
	w.put(1, version{text: "anthrax confirmed"})
	w.want(t, live, "NEW 1")
	w.want(t, &request{Filter: live.GetFilter()}, "NEW 1")
}

func TestRelabelledArticlesComeIntoAFilterAndLeaveIt(t *testing.T) {
	w := newWorld(t)
	first := &request{IncludeChanges: true, Filter: &filter{Labels: store.Labels{"tier": "1"}}}
	w.add("one")
	w.put(0, version{crawl: "c", site: "unlabelled"})
	w.label("a", "1")
	w.label("a", "1")
	w.label("a", "2")
	w.want(t, first, "NEW 1, RETRACTED 1")
	w.want(t, &request{IncludeChanges: true}, "NEW 1, NEW 2, UPDATED 1, UPDATED 1")
}

func TestNewReaderGetsEditedArticlesFromBeforeWhatRetentionRemoved(t *testing.T) {
	w := newWorld(t)
	w.add("one", "two", "three")
	w.put(1, version{text: "one, corrected"})
	w.put(2, version{text: "two, corrected"})
	w.expire(1)
	w.want(t, &request{Consumer: "new"}, "NEW 1, NEW 2")

	var first string
	_ = w.stream(&request{}, func(m *message) error {
		first = m.GetCursor()
		return errStop
	})
	w.want(t, &request{After: first}, "NEW 2")
	w.expire(-1)
	_, err := w.poll(&request{After: first})
	wantCode(t, err, codes.OutOfRange)
}

func TestConsumerKeepsItsFirstFilterUntilItIsReset(t *testing.T) {
	w := newWorld(t)
	w.add("wheat", "barley", "wheat")
	must(0, w.acknowledge("app", w.db.Cursor(1))) // like one of an earlier release, it has no filter yet
	w.want(t, &request{Consumer: "app", Filter: &filter{Match: "wheat"}}, "NEW 3")
	w.restart()
	for _, other := range []*filter{nil, {Match: "barley"}, {Match: "wheat", Site: "a.test"}} {
		_, err := w.poll(&request{Consumer: "app", Filter: other})
		wantCode(t, err, codes.FailedPrecondition)
	}
	w.reset("app")
	w.want(t, &request{Consumer: "app", Filter: &filter{Match: "barley"}}, "NEW 2")
}

func TestConsumersStartMayMoveWithTheClockAndHidesNoTakedown(t *testing.T) {
	w := newWorld(t)
	from := func(year int) *request {
		return &request{Consumer: "app", IncludeChanges: true, Filter: &filter{Since: since(year)}}
	}
	w.add("of 2020")
	w.want(t, from(2020), "NEW 1")
	w.put(1, version{offTopic: true})
	w.want(t, from(2021), "RETRACTED 1")
	_, err := w.poll(from(2019))
	wantCode(t, err, codes.FailedPrecondition)
}

func TestResetHoldsAgainstAReaderThatAcknowledgesAndReconnects(t *testing.T) {
	w := newWorld(t)
	w.add("one", "two")
	w.want(t, &request{Consumer: "app"}, "NEW 1, NEW 2")
	w.reset("app")
	wantCode(t, w.acknowledge("app", w.db.Cursor(2)), codes.Aborted)
	w.restart()
	w.want(t, &request{Consumer: "app", After: w.db.Cursor(2)}, "NEW 1, NEW 2")
}

func TestResetHoldsAgainstAReaderThatDiesBeforeItAcknowledges(t *testing.T) {
	w := newWorld(t)
	w.add("one", "two")
	w.want(t, &request{Consumer: "app"}, "NEW 1, NEW 2")
	w.reset("app")
	withOwnCursor := &request{Consumer: "app", After: w.db.Cursor(2)}
	_ = w.stream(withOwnCursor, func(*message) error { return errStop })
	w.restart()
	w.want(t, withOwnCursor, "NEW 1, NEW 2")
	w.want(t, withOwnCursor, "")
}

func TestFaultKeepsItsFirstTimeUntilTheConsumerGetsOn(t *testing.T) {
	w := newWorld(t)
	w.add("one")
	report := func(name, cause string, stopped bool) error {
		_, err := w.ReportConsumerFault(t.Context(), &furrowv1.ReportConsumerFaultRequest{
			Name: name, Fault: &furrowv1.ConsumerFault{Cause: cause, Stopped: stopped},
		})
		return withCode(err)
	}
	fault := func() *furrowv1.ConsumerFault { return must(w.db.Consumers("", -1))[0].GetFault() }
	w.want(t, &request{Consumer: "app"}, "NEW 1")
	wantCode(t, report("other", "HTTP 404", false), codes.NotFound)
	wantCode(t, report("app", "", false), codes.InvalidArgument)
	for _, getOn := range []func(){
		func() { must(0, w.acknowledge("app", w.db.Cursor(1))) },
		func() { w.want(t, &request{Consumer: "app"}, "") },
	} {
		want := &furrowv1.ConsumerFault{Cause: "HTTP 410", Stopped: true, Since: timestamppb.New(w.now)}
		must(0, report("app", "HTTP 404", false))
		w.now = w.now.Add(time.Hour)
		must(0, report("app", "HTTP 410", true))
		if got := fault(); !proto.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		getOn()
		if got := fault(); got != nil {
			t.Errorf("it still has %v", got)
		}
	}
}

func TestRelationsNameTheStoriesThatWereMergedAndNoMereMember(t *testing.T) {
	w := newWorld(t)
	var uids []string
	add := func(storiesOf ...int64) {
		w.add("text")
		id := int64(len(uids) + 1)
		uids = append(uids, must(w.db.Article(id)).GetUid())
		place := func([]*store.Ungrouped) (links []store.Link, _ error) {
			for _, other := range storiesOf {
				links = append(links, store.Link{A: id, B: other})
			}
			return links, nil
		}
		for more := true; more; {
			more = must(w.db.GroupNext(id, 10, place))
		}
		w.restart() // so that the uids differ in more than their ids
	}
	add()
	add()
	add(2)
	add(1, 3)
	var got *furrowv1.Relations
	must(0, w.stream(&request{After: w.db.Cursor(3), IncludeRelations: true}, func(m *message) error {
		got = m.GetRelations()
		return nil
	}))
	if want := (&furrowv1.Relations{Story: uids[0], MergedStories: uids[1:2]}); !proto.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestResetAndRemovalEndAStreamThatWaits(t *testing.T) {
	w := newWorld(t)
	w.add("one")
	follow := func(meanwhile func()) error {
		return w.StreamArticles(&request{Consumer: "app", Follow: true}, sink{handle: func(*message) error {
			meanwhile()
			return nil
		}})
	}
	wantCode(t, follow(func() { w.reset("app") }), codes.Aborted)
	remove := func() { must(w.DeleteConsumer(t.Context(), &furrowv1.DeleteConsumerRequest{Name: "app"})) }
	wantCode(t, follow(remove), codes.NotFound)
	wantCode(t, w.acknowledge("app", w.db.Cursor(1)), codes.NotFound)
	if left := must(w.db.Consumers("", -1)); len(left) > 0 {
		t.Errorf("got %v", left)
	}
}

func TestDeletedCrawlIsToldOverSeveralBatchesUntilRetentionRemovesThat(t *testing.T) {
	w := newWorld(t)
	w.add(slices.Repeat([]string{"wheat"}, streamBatch+1)...)
	w.put(0, version{crawl: "c", offTopic: true})
	head := w.db.Cursor(must(w.db.Head()))
	w.deleteCrawl("c")
	w.put(0, version{crawl: "other"})
	told := must(w.poll(&request{After: head, IncludeChanges: true, Filter: &filter{Crawl: "c"}}))
	if got := strings.Count(told, "RETRACTED"); got != streamBatch+1 || strings.Contains(told, "NEW") {
		t.Errorf("got %s", told)
	}
	w.want(t, &request{After: head}, fmt.Sprint("NEW ", streamBatch+3))
	w.expire(0)
	_, err := w.poll(&request{After: head, IncludeChanges: true})
	wantCode(t, err, codes.OutOfRange)
}

func TestUIDDiffersBetweenDatabasesAndOutlastsEveryChange(t *testing.T) {
	w, other := newWorld(t), newWorld(t)
	w.add("one")
	other.add("one")
	uid := must(w.db.Article(1)).GetUid()
	w.restart()
	w.put(1, version{offTopic: true})
	w.restart()
	w.put(1, version{text: "back", site: "moved"})
	if now, others := must(w.db.Article(1)).GetUid(), must(other.db.Article(1)).GetUid(); now != uid || others == uid {
		t.Errorf("%q became %q, and the other database has %q", uid, now, others)
	}
}

var errStop = errors.New("the reader stops")

// mirror is a reader with what it holds.
type mirror struct {
	*request
	holds map[string]*furrowv1.Article
	// mayLag is true if retention has removed something since the reader was last at the end.
	mayLag bool
}

// read takes up to limit messages. The one at which it stops is applied, and not acknowledged.
func (m *mirror) read(t *rapid.T, w *world, limit int) {
	err := w.stream(m.request, func(e *message) error {
		switch a := e.GetArticle(); {
		case e.GetKind() == furrowv1.EventKind_EVENT_KIND_RETRACTED:
			delete(m.holds, a.GetUid())
		case a != nil:
			m.holds[a.GetUid()] = a
		}
		if limit--; limit == 0 {
			return errStop
		}
		return nil
	})
	switch {
	case err == nil:
		m.mayLag = false
	case status.Code(err) == codes.OutOfRange && m.mayLag:
		m.startAgain(w)
		m.read(t, w, limit)
	case status.Convert(err).Message() != errStop.Error():
		t.Fatalf("%v: %v", m.request, err)
	}
}

func (m *mirror) startAgain(w *world) {
	m.After, m.mayLag = "", false
	clear(m.holds)
	if m.GetConsumer() != "" {
		w.reset(m.GetConsumer())
	}
}

func drawVersion(t *rapid.T) version {
	pick := func(of ...string) string { return rapid.SampledFrom(of).Draw(t, of[0]) }
	return version{
		crawl: pick("c", "d"), text: pick("wheat", "barley", "wheat barley"), site: pick("a", "b"),
		category: pick("crops", "trade"), relevance: rapid.Float64Range(0, 1).Draw(t, "relevance"),
		year:     rapid.IntRange(0, 2).Draw(t, "year"),
		offTopic: pick("on", "on", "off") == "off", isCopy: pick("original", "original", "copy") == "copy",
	}
}

func drawFilter(t *rapid.T) *filter {
	parts := rapid.SliceOfN(rapid.SampledFrom([]*filter{
		{Match: "wheat"}, {Match: "wheat -barley"}, {Crawl: "c"}, {Site: "a.test"}, {Category: "crops"},
		{MinRelevance: 0.5}, {Since: since(2021)}, {Until: since(2022)}, {IncludeDuplicates: true},
		{Labels: store.Labels{"tier": "1"}},
	}), 0, 2).Draw(t, "filter")
	whole := &filter{}
	for _, part := range parts {
		proto.Merge(whole, part)
	}
	return whole
}

func TestEveryReaderEndsUpWithWhatTheArchiveHoldsUnderItsFilter(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	rapid.Check(t, func(t *rapid.T) {
		w, expired := newWorld(t), map[string]bool{}
		w.write("c", func(*store.Tx, int64) {})
		var mirrors []*mirror
		change := func(t *rapid.T) {
			ids := append(slices.Sorted(maps.Keys(w.stored)), 0)
			w.put(rapid.SampledFrom(ids).Draw(t, "article"), drawVersion(t))
		}
		join := func(t *rapid.T) {
			m := &mirror{holds: map[string]*furrowv1.Article{}, request: &request{
				Filter: drawFilter(t), IncludeChanges: rapid.IntRange(0, 2).Draw(t, "changes") < 2,
				Consumer: rapid.SampledFrom([]string{"", fmt.Sprint("reader", len(mirrors))}).Draw(t, "consumer"),
			}}
			mirrors = append(mirrors, m)
			m.read(t, w, rapid.IntRange(1, 9).Draw(t, "messages"))
		}
		join(t)
		anyMirror := func(t *rapid.T) *mirror { return mirrors[rapid.IntRange(0, len(mirrors)-1).Draw(t, "reader")] }
		t.Repeat(map[string]func(*rapid.T){
			"change": change, "change again": change, "change once more": change, "join": join,
			"add":     func(t *rapid.T) { w.put(0, drawVersion(t)) },
			"read":    func(t *rapid.T) { anyMirror(t).read(t, w, rapid.IntRange(1, 9).Draw(t, "messages")) },
			"reset":   func(t *rapid.T) { anyMirror(t).startAgain(w) },
			"restart": func(*rapid.T) { w.restart() },
			"label": func(t *rapid.T) {
				w.label(drawVersion(t).site, rapid.SampledFrom([]string{"1", "2"}).Draw(t, "tier"))
			},
			"delete": func(t *rapid.T) {
				w.deleteCrawl(rapid.SampledFrom([]string{"none", "c", "d"}).Draw(t, "crawl"))
				w.write("c", func(*store.Tx, int64) {})
			},
			"expire": func(t *rapid.T) {
				for _, id := range w.expire(rapid.IntRange(2, 20).Draw(t, "minutes")) {
					expired[strconv.FormatInt(id, 10)] = true
				}
				for _, m := range mirrors {
					m.mayLag = true
				}
			},
		})
		for _, m := range mirrors {
			m.read(t, w, -1)
			for _, entry := range must(w.db.Entries(0, m.GetFilter(), 1000)).Entries {
				want := entry.Article
				got, held := m.holds[want.GetUid()]
				if !held || m.GetIncludeChanges() && !proto.Equal(got, want) {
					t.Fatalf("%v holds %v, want %v", m.request, got, want)
				}
				delete(m.holds, want.GetUid())
			}
			for _, extra := range m.holds {
				if m.GetIncludeChanges() && !expired[extra.GetId()] { // retention retracts nothing
					t.Fatalf("%v still holds %v", m.request, extra)
				}
			}
		}
	})
}
