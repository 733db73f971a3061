package frontier

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/admission"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bench drives a frontier over a real store by a clock of its own.
type bench struct {
	*Frontier
	store      *store.Store
	start, now time.Time
	// answer gives what a request brings. Nil means success.
	answer func(url string) *job.Answer
	// log holds each request as "seconds URL".
	log []string
}

func openStore(t *testing.T) *store.Store {
	db := must(store.Open(filepath.Join(t.TempDir(), "x.db")))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func newBench(db *store.Store, crawlID int64, settings *furrowv1.CrawlSettings) *bench {
	settings.Scope, settings.MaxUrlLength = furrowv1.Scope_SCOPE_WEB, new(int32(2048))
	rules, now := must(admission.Load(db, crawlID, settings, &admission.Traps{})), time.Now()
	return &bench{Frontier: must(Open(db.Session(crawlID), NewHostLimiter(nil), rules)), store: db, start: now, now: now, answer: func(string) *job.Answer { return nil }}
}

func withDelay(delay time.Duration) *furrowv1.CrawlSettings {
	return &furrowv1.CrawlSettings{Delay: durationpb.New(delay)}
}

func (b *bench) add(url string, priority float64) {
	u := store.NewURL(must(weburl.Parse("http://"+url)), 1, 0)
	u.Reason, u.Priority = reason.Waiting, priority
	b.save(u)
	b.Offer(u)
}

func (b *bench) save(u *store.URL) {
	must(0, b.store.Update(func(t *store.Tx) { t.SaveURL(b.db.CrawlID(), u) }))
}

// run works through the frontier, one request at a time.
func (b *bench) run() {
	for !b.Empty() {
		lease, wake, err := b.Next(b.now)
		if must(0, err); lease == nil {
			b.now = later(b.now, wake)
			continue
		}
		entry := lease.Entry
		if lease.Refusal.Refused() {
			entry.Reason = lease.Refusal.Reason
			b.save(entry)
			b.Done(lease, nil, b.now)
			continue
		}
		url := strings.TrimPrefix(lease.Target.String(), "http://")
		b.log = append(b.log, fmt.Sprint(b.now.Sub(b.start).Seconds(), " ", url))
		answer := cmp.Or(b.answer(url), &job.Answer{})
		b.now = b.now.Add(answer.Took)
		b.limiter.Release(lease, answer, b.now)
		if entry.Attempts++; !lease.Robots && (!answer.Retryable() || entry.Attempts == MaxAttempts) {
			entry.Reason = cmp.Or(answer.Reason, reason.NotArticle)
		}
		if !lease.Robots {
			b.save(entry)
		}
		b.Done(lease, answer, b.now)
	}
}

func (b *bench) pages() []string {
	return slices.DeleteFunc(slices.Clone(b.log), func(line string) bool { return strings.HasSuffix(line, "/robots.txt") })
}

func expect(t *testing.T, got []string, want string) {
	t.Helper()
	if joined := strings.Join(got, ", "); joined != want {
		t.Errorf("got  %s\nwant %s", joined, want)
	}
}

func TestWithoutDelaysTheOrderIsByPriorityAndThenAge(t *testing.T) {
	db, crawlID := openStore(t), int64(0)
	rapid.Check(t, func(t *rapid.T) {
		crawlID++
		b := newBench(db, crawlID, withDelay(0))
		var byPriority [4][]string
		for i := range rapid.IntRange(1, 12).Draw(t, "count") {
			url, priority := fmt.Sprintf("h%d.test/%d", rapid.IntRange(0, 3).Draw(t, "host"), i), rapid.IntRange(0, 3).Draw(t, "priority")
			b.add(url, float64(priority)/4)
			byPriority[3-priority] = append(byPriority[3-priority], "0 "+url)
		}
		if rapid.Bool().Draw(t, "restart") {
			b = newBench(db, crawlID, withDelay(0))
		}
		if b.run(); !slices.Equal(b.pages(), slices.Concat(byPriority[:]...)) {
			t.Fatalf("got %v, want %v", b.pages(), byPriority)
		}
	})
}

func TestDelayRunsFromTheAnswerAndASlowHostRestsLonger(t *testing.T) {
	b := newBench(openStore(t), 1, withDelay(time.Second))
	b.answer = func(url string) *job.Answer {
		return &job.Answer{Took: map[string]time.Duration{"a.test/1": 500 * time.Millisecond, "a.test/2": 4 * time.Second}[url]}
	}
	for _, url := range []string{"a.test/1", "a.test/2", "a.test/3"} {
		b.add(url, 0)
	}
	b.run()
	expect(t, b.log, "0 a.test/robots.txt, 1 a.test/1, 2.5 a.test/2, 10.5 a.test/3")
}

func TestRobotsIsFetchedAgainAfterADay(t *testing.T) {
	b := newBench(openStore(t), 1, withDelay(0))
	for i := range 3 {
		b.add(fmt.Sprint("a.test/", i), 0)
		b.run()
		b.now = b.now.Add(13 * time.Hour)
	}
	expect(t, b.log, "0 a.test/robots.txt, 0 a.test/0, 46800 a.test/1, 93600 a.test/robots.txt, 93600 a.test/2")
}

func TestEndlessRobotsRedirectsCountAsNoRobots(t *testing.T) {
	b := newBench(openStore(t), 1, withDelay(0))
	b.answer = func(url string) *job.Answer {
		if strings.HasSuffix(url, "robots.txt") {
			return &job.Answer{Reason: reason.Redirected, Redirect: must(weburl.Parse("http://" + url))}
		}
		return nil
	}
	b.add("a.test/x", 0)
	b.run()
	expect(t, b.log, strings.Repeat("0 a.test/robots.txt, ", 6)+"0 a.test/x")
}

func failing(until func() bool) func(string) *job.Answer {
	return func(url string) *job.Answer {
		if strings.HasPrefix(url, "a.test") && !strings.HasSuffix(url, "robots.txt") && !until() {
			return &job.Answer{Reason: reason.NetworkError}
		}
		return nil
	}
}

func TestFailingHostIsAskedLessOftenAndThenGivenUp(t *testing.T) {
	b := newBench(openStore(t), 1, withDelay(0))
	b.answer = failing(func() bool { return false })
	for i := range 50 {
		b.add(fmt.Sprint("a.test/", i), 0)
	}
	b.run()
	expect(t, b.pages(), "0 a.test/0, 1 a.test/0, 3 a.test/0, 7 a.test/1, 8 a.test/1, 10 a.test/1, 14 a.test/2, 15 a.test/2, 17 a.test/2")
}

func TestHostThatIsDownIsTriedAgainWhileOtherWorkLasts(t *testing.T) {
	b := newBench(openStore(t), 1, withDelay(time.Second))
	b.answer = failing(func() bool { return b.now.Sub(b.start) > 30*time.Second })
	for i := range 100 {
		b.add(fmt.Sprint("b.test/", i), 0)
		b.add(fmt.Sprint("a.test/", i), 0)
	}
	b.run()
	if last := b.log[len(b.log)-1]; !strings.HasSuffix(last, "a.test/99") {
		t.Errorf("the last request was %s", last)
	}
}

func TestHostThatAsksForHoursDoesNotKeepTheCrawlWaiting(t *testing.T) {
	b := newBench(openStore(t), 1, withDelay(0))
	b.answer = func(string) *job.Answer {
		return &job.Answer{Reason: reason.ServerError, RetryAfter: 5 * time.Hour}
	}
	b.add("a.test/x", 0)
	b.run()
	expect(t, b.log, "0 a.test/robots.txt")
}
