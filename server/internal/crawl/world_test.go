package crawl

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/furrow/furrow/server/internal/web/newsgen"
)

const (
	day         = 24 * time.Hour
	simSites    = 200
	simDays     = 30
	movedSuffix = "-corrected"
)

// clock is simulated time. A run moves it by sleeping, but never past the limit.
type clock struct {
	now, limit atomic.Int64
	// arrived is signalled when a run has nothing to do before the limit.
	arrived chan struct{}
}

func (c *clock) Now() time.Time { return time.Unix(0, c.now.Load()).UTC() }

func (c *clock) until(wake time.Time, idle bool) time.Duration {
	switch limit := c.limit.Load(); {
	case !wake.After(c.Now()):
		return 0
	case !idle:
		return time.Hour // a result will wake it
	case wake.UnixNano() <= limit:
		c.now.Store(wake.UnixNano())
		return 0
	case c.now.Swap(limit) != limit:
		c.arrived <- struct{}{}
	}
	return time.Millisecond
}

// post is an article with its whole life. A zero time is never.
type post struct {
	url, headline, text        string
	published, edited, deleted time.Time
	// Until it has grown it is a headline alone. Once it has moved, with an edit, its URL ends in movedSuffix.
	grown, moved time.Time
}

type simSite struct {
	posts            []*post
	downFrom, downTo time.Time
	// lies makes it give one ETag for ever.
	lies bool
}

// world is a proxy that answers for 200 sites as they are at the simulated time.
type world struct {
	*clock
	sites    map[string]*simSite
	requests atomic.Int64
}

func newWorld(start time.Time) *world {
	w := &world{clock: &clock{arrived: make(chan struct{}, 1)}, sites: map[string]*simSite{}}
	w.now.Store(start.UnixNano())
	w.limit.Store(start.UnixNano())
	random, news := rand.New(rand.NewPCG(1, 2)), newsgen.New(1)
	between := func(from, to time.Duration) time.Duration { return from + time.Duration(random.Int64N(int64(to-from))) }
	for i := range simSites {
		host, site := fmt.Sprintf("site%d.test", i), &simSite{lies: i%50 == 7}
		if w.sites[host] = site; i%5 == 0 { // some are down from the start
			site.downFrom = start.Add(max(between(-2*day, 18*day), 0))
			site.downTo = site.downFrom.Add(between(time.Hour, 3*day))
		}
		meanGap := day / 2 * time.Duration(1+i%25)
		for at := start.Add(between(-day, meanGap)); at.Before(start.Add((simDays - 4) * day)); at = at.Add(between(time.Minute, 2*meanGap)) {
			p := &post{url: fmt.Sprintf("http://%s/news/%d", host, len(site.posts)), published: at}
			p.headline, p.text = news.Report(news.Event(), 150)
			switch fate := random.IntN(10); {
			case site.lies || !site.downFrom.IsZero() || at.After(start.Add(20*day)):
			case fate == 0:
				p.edited = at.Add(between(day+time.Hour, 2*day))
			case fate == 1:
				p.deleted = at.Add(between(day+time.Hour, 2*day))
			case fate == 2:
				p.moved = at.Add(between(day+time.Hour, 2*day))
				p.edited = p.moved
			case fate == 3 && at.After(start.Add(time.Hour)):
				p.grown = at.Add(between(time.Hour, day))
			}
			site.posts = append(site.posts, p)
		}
	}
	return w
}

func (w *world) hasCome(t time.Time) bool { return !t.IsZero() && !t.After(w.Now()) }

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.requests.Add(1)
	site, body := w.sites[r.Host], ""
	if w.hasCome(site.downFrom) && !w.hasCome(site.downTo) {
		http.Error(out, "down", http.StatusServiceUnavailable)
		return
	}
	for _, p := range site.posts {
		url := p.url
		if w.hasCome(p.moved) {
			url += movedSuffix
		}
		switch {
		case !w.hasCome(p.published) || w.hasCome(p.deleted):
		case r.URL.Path == "/":
			body += fmt.Sprintf(`<li><a href="%s">%s</a>`, url, p.headline)
		case r.URL.String() == p.url && url != p.url:
			http.Redirect(out, r, url, http.StatusMovedPermanently)
			return
		case r.URL.String() == url && !p.grown.IsZero() && !w.hasCome(p.grown):
			body = "<h1>Breaking</h1>"
		case r.URL.String() == url:
			body = fmt.Sprintf("<article><h1>%s</h1><p>%s</p>", p.headline, p.text)
			if w.hasCome(p.edited) {
				body += "<p>An earlier version of this story misnamed the buyer of the farm.</p>"
			}
		}
	}
	if body == "" && r.URL.Path != "/" {
		http.NotFound(out, r)
		return
	}
	tag := fmt.Sprintf(`"%d"`, len(body))
	if site.lies {
		tag = `"0"`
	}
	if out.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
		out.WriteHeader(http.StatusNotModified)
		return
	}
	_, _ = fmt.Fprintf(out, "<!doctype html><html lang=en>%s<p>Page generated %s</p>", body, w.Now().Format(time.RFC3339))
}
