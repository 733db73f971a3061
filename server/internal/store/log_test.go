package store

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const waiting = furrowv1.Reason_REASON_WAITING

func link(host, number int) *URL {
	u := NewURL(must(weburl.Parse(fmt.Sprintf("http://host%d.test/%d?page=2", host, number))), 1, 0)
	u.Reason = waiting
	return u
}

func addLinks(s *Store, from, count int) {
	change := &Change{}
	for n := range count {
		change.URLs = append(change.URLs, link(n%7, from+n))
	}
	must(0, s.Update(func(tx *Tx) { tx.Apply(1, change) }))
}

func described(urls ...*URL) string {
	var all strings.Builder
	for _, u := range urls {
		evidence := must(proto.MarshalOptions{Deterministic: true}.Marshal(u.Candidate))
		fmt.Fprintln(&all, u.ID, u.Location, u.Reason, u.Priority, u.Credit, u.ParentID, u.LeadID, u.Fresh, u.Flags,
			string(evidence))
	}
	return all.String()
}

// urlModel is what two crawls should know, wherever it is stored.
type urlModel struct {
	*Store
	path string
	want map[int64]map[weburl.URL]*URL
}

func (m *urlModel) reopen() {
	if m.Store != nil {
		must(0, m.Close())
	}
	m.Store = must(Open(m.path))
}

func (m *urlModel) draw(t *rapid.T, crawlID int64, page *URL) *URL {
	u := link(rapid.IntRange(0, 2).Draw(t, "host"), rapid.IntRange(0, 9).Draw(t, "path"))
	if known := must(m.Session(crawlID).FindURL(u.Location)); known != nil {
		u = known
	}
	u.Reason = rapid.SampledFrom([]furrowv1.Reason{waiting, waiting, waiting, furrowv1.Reason_REASON_TOO_DEEP}).Draw(t, "reason")
	u.Priority = float64(rapid.IntRange(-1, 4).Draw(t, "priority")) / 4
	u.Credit, u.Fresh, u.LeadID, u.ParentID = u.Priority/3, u.Priority > 0.5, int64(u.Priority*99), 7
	u.Flags = rapid.SampledFrom([]Flags{0, InFeed | Listed, NamedAsPost, Awaited}).Draw(t, "flags")
	if len(u.Candidate.GetSightings()) < 4 {
		u.Candidate.Inlinks++
		u.Candidate.Sightings = append(u.Candidate.Sightings, &pluginv1.Sighting{
			Anchor:    strings.Repeat("word ", rapid.SampledFrom([]int{1, 1, 300, 900}).Draw(t, "anchor")),
			ParentUrl: page.Candidate.GetUrl(), ParentHeadline: page.Location.Path, ParentRelevance: 0.5,
		})
	}
	return u
}

func (m *urlModel) write(t *rapid.T, fails bool) {
	crawlID := rapid.Int64Range(1, 2).Draw(t, "crawl")
	page := m.draw(t, crawlID, link(9, 9))
	page.Reason = furrowv1.Reason_REASON_NOT_ARTICLE
	changed := map[weburl.URL]*URL{page.Location: page}
	change := &Change{Page: &PageChange{URL: page}}
	for range rapid.IntRange(0, 8).Draw(t, "links") {
		u := m.draw(t, crawlID, page)
		switch known := m.want[crawlID][u.Location]; {
		case changed[u.Location] != nil:
			continue
		case known != nil && rapid.Bool().Draw(t, "only rescored"):
			priority := u.Priority
			u = known.Clone()
			u.Priority = priority
			change.Rescored = append(change.Rescored, u)
		default:
			change.URLs = append(change.URLs, u)
		}
		changed[u.Location] = u
	}
	err := m.Update(func(tx *Tx) {
		if tx.Apply(crawlID, change); fails {
			tx.err = errors.New("no luck")
		}
	})
	if (err != nil) != fails {
		t.Fatal(err)
	}
	if !fails {
		maps.Copy(m.want[crawlID], changed)
	}
}

func (m *urlModel) check(t *rapid.T) {
	for crawlID, want := range m.want {
		db := m.Session(crawlID)
		all := slices.SortedFunc(maps.Values(want), byID)
		same := func(what string, got, want []*URL) {
			if described(got...) != described(want...) {
				t.Fatalf("%s gives\n%s, want\n%s", what, described(got...), described(want...))
			}
		}
		var ids []int64
		locations := []weburl.URL{link(8, 8).Location}
		for _, u := range all {
			ids, locations = append(ids, u.ID), append(locations, u.Location)
		}
		same("URLs", must(db.URLs(ids...)), all)
		same("FindURLs", must(m.Committed(crawlID).FindURLs(locations)), all)

		queued := slices.DeleteFunc(all, func(u *URL) bool { return !u.Waiting() })
		same("URLsAfter", must(db.URLsAfter(0, []furrowv1.Reason{waiting}, 5)), queued[:min(5, len(queued))])
		var walked []*URL
		for after := int64(-1); after != 0; {
			some, next, err := db.WaitingAmong(after, 3)
			walked, after = append(walked, must(some, err)...), next
		}
		same("WaitingAmong", walked, queued)
		if count := must(db.Count(waiting)); count != int64(len(queued)) {
			t.Fatalf("%d are counted, and %d wait", count, len(queued))
		}

		slices.SortFunc(queued, func(a, b *URL) int { return byPlace(Place{a.Priority, a.ID}, Place{b.Priority, b.ID}) })
		queues := map[string][]*URL{}
		for _, u := range queued {
			queues[u.Location.Origin()] = append(queues[u.Location.Origin()], u)
		}
		for origin, queue := range queues {
			same("BestWaiting", must(db.BestWaiting(origin, 3)), queue[:min(3, len(queue))])
			if head := (Head{origin, Place{queue[0].Priority, queue[0].ID}}); !slices.Contains(must(db.Heads()), head) {
				t.Fatalf("%v is not among %v", head, must(db.Heads()))
			}
		}
	}
}

func TestURLsReadTheSameFromTheLogAndFromRows(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "x.db")
	m := &urlModel{path: empty}
	m.reopen()
	defer func() { must(0, m.Close()) }()
	rapid.Check(t, func(t *rapid.T) {
		m.want = map[int64]map[weburl.URL]*URL{1: {}, 2: {}}
		must(0, m.Update(func(tx *Tx) { tx.DeleteCrawl(1); tx.DeleteCrawl(2) }))
		if left := countRows(m.Store, "link_sources") + countRows(m.Store, "link_log"); left > 0 {
			t.Fatalf("%d rows outlive their crawls", left)
		}
		for range rapid.IntRange(1, 8).Draw(t, "steps") {
			m.writer.log.limits.urls = rapid.SampledFrom([]int{100, 100, 100, 5}).Draw(t, "limit")
			m.write(t, rapid.IntRange(0, 5).Draw(t, "luck") == 0)
			if rapid.IntRange(0, 15).Draw(t, "restart") == 0 {
				m.reopen()
			}
		}
		m.check(t)
	})
}

func TestTheLogKeepsToItsLimitsAndLosesNoURL(t *testing.T) {
	for name, limits := range map[string]logLimits{
		"urls": {urls: 10_000, rows: 1 << 20, age: 100 * time.Hour},
		"rows": {urls: 1 << 20, rows: 200, age: 100 * time.Hour},
		"age":  {urls: 1 << 20, rows: 1 << 20, age: 10 * time.Minute},
	} {
		s, now := open(t, filepath.Join(t.TempDir(), "x.db")), time.Now()
		s.writer.log.limits, s.Clock = limits, func() time.Time { return now }
		for page := range 15 {
			addLinks(s, 1000*page, 1000)
			now = now.Add(time.Minute)
		}
		logged, rows := s.writer.log.index.Len(), countRows(s, "urls")
		if logged == 0 || logged > 13_000 || logged+rows != 15_000 || must(s.Committed(1).Count(waiting)) != 15_000 {
			t.Errorf("with a limit on %s, %d URLs are in the log and %d in rows", name, logged, rows)
		}
	}
}

func TestTheLogKeepsToItsLimitsAndTakesRanksAfterTheClockIsPutBack(t *testing.T) {
	s, now := open(t, filepath.Join(t.TempDir(), "x.db")), time.Now()
	s.writer.log.limits.urls, s.Clock = 100, func() time.Time { return now }
	addLinks(s, 0, 10)
	now = now.Add(-time.Hour)
	addLinks(s, 10, 200)
	if logged := s.writer.log.index.Len(); logged > 100 {
		t.Errorf("%d URLs are in the log", logged)
	}
	addLinks(s, 210, 1)
	now = now.Add(-time.Hour)
	must(0, s.Update(func(tx *Tx) { tx.Apply(1, &Change{Ranks: map[int64]float64{211: 0.75}}) }))
	if got := must(s.Committed(1).URL(211)).Priority; got != 0.75 {
		t.Errorf("the priority is %v", got)
	}
}

func TestALoggedURLKeepsItsIDAndTheTimeItWasFound(t *testing.T) {
	path, found := filepath.Join(t.TempDir(), "x.db"), time.UnixMicro(1e15)
	s := must(Open(path))
	s.Clock = func() time.Time { return found }
	addLinks(s, 0, 3)
	must(0, s.Close())

	s = open(t, path)
	if next := s.Session(1).NextURLID(); next != 4 {
		t.Errorf("the next id is %d", next)
	}
	must(0, s.SpillLog(found))
	if rows := countRows(s, "urls WHERE found_at = 1e15"); rows != 3 || countRows(s, "link_log") != 0 {
		t.Errorf("%d rows have the time", rows)
	}
}

// BenchmarkLinks adds 30 links a page. The log is full in the second case, and the third does without it.
func BenchmarkLinks(b *testing.B) {
	for _, way := range []string{"logged", "spilt", "rows"} {
		b.Run(way, func(b *testing.B) {
			s := must(Open(filepath.Join(b.TempDir(), "x.db")))
			defer func() { must(0, s.Close()) }()
			if way == "spilt" {
				addLinks(s, 1<<40, s.writer.log.limits.urls)
			}
			db, serial := s.Session(1), 0
			for b.Loop() {
				change := &Change{}
				for range 30 {
					serial++
					change.URLs = append(change.URLs, link(serial%199, serial*7919%1_000_003))
				}
				must(0, db.Stage(func(tx *Tx) {
					if way == "rows" {
						tx.SaveURL(1, change.URLs...)
					} else {
						tx.Apply(1, change)
					}
				}))
				if serial%(30*32) == 0 {
					must(0, db.Commit())
				}
			}
		})
	}
}
