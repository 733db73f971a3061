package harvest

import (
	"context"
	"errors"
	"sync"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/render"
	"github.com/furrow/furrow/server/internal/web/robots"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// maxCachedRobots bounds a robotsCache. A full one starts afresh.
const maxCachedRobots = 1000

var (
	errForbidden = errors.New("forbidden by the blocklist or by robots.txt")
	errChallenge = errors.New("answered with a challenge for bots")
)

// load makes a request of a rendered page, under the same proxy, guard, blocklist and robots.txt as any other.
func (h *Harvester) load(ctx context.Context, settings *job.Settings, sub render.Subrequest) (fetch.Response, error) {
	if settings.Blocks(sub.URL) {
		return fetch.Response{}, errForbidden
	}
	fetchRules := func() *robots.File { return h.fetchRobots(ctx, settings, sub.URL) }
	file := h.subrequestRules.get(sub.URL.Origin(), fetchRules)
	if file == nil {
		return fetch.Response{}, errForbidden
	}
	if _, forbidden := file.For(settings.GetUserAgent()).Forbids(sub.URL.Path + sub.URL.Query); forbidden {
		return fetch.Response{}, errForbidden
	}
	sub.Header.Del("Accept-Encoding")
	response, err := h.Fetcher.Get(ctx, fetch.Request{
		Method:    sub.Method,
		URL:       sub.URL,
		Body:      sub.Body,
		Header:    settings.WithAccount(sub.URL, sub.Header),
		UserAgent: settings.GetUserAgent(),
		Timeout:   settings.GetTimeout().AsDuration(),
		MaxBytes:  sub.MaxBytes,
		AnyType:   true,
	})
	if err == nil && response.IsChallenge() { // the browser would run it, and so try to pass it
		return fetch.Response{}, errChallenge
	}
	return response, err
}

// fetchRobots returns nil if the file cannot be had just now.
func (h *Harvester) fetchRobots(ctx context.Context, settings *job.Settings, url weburl.URL) *robots.File {
	robotsURL := weburl.URL{Scheme: url.Scheme, Host: url.Host, Path: "/robots.txt"}
	j := job.Job{URL: robotsURL, Purpose: job.Robots, Settings: settings}
	for range robots.MaxHops + 1 {
		answer := h.Fetch(ctx, j)
		if j.URL = answer.Redirect; answer.Reason != furrowv1.Reason_REASON_REDIRECTED || settings.Blocks(j.URL) {
			return answer.RobotsFile()
		}
	}
	return &robots.File{}
}

// robotsCache holds the robots.txt files of the hosts that pages load from. The frontier's own are
// out of reach on another machine, and lack the hosts of scripts. The zero value is ready for use.
type robotsCache struct {
	mu    sync.Mutex
	files map[string]*cachedRobots
}

type cachedRobots struct {
	sync.Mutex
	file    *robots.File
	expires time.Time
}

func (c *robotsCache) get(origin string, fetch func() *robots.File) *robots.File {
	c.mu.Lock()
	cached := c.files[origin]
	if cached == nil {
		if c.files == nil || len(c.files) >= maxCachedRobots {
			c.files = map[string]*cachedRobots{}
		}
		cached = &cachedRobots{}
		c.files[origin] = cached
	}
	c.mu.Unlock()

	cached.Lock()
	defer cached.Unlock()
	if now := time.Now(); now.After(cached.expires) {
		if cached.file, cached.expires = fetch(), now.Add(robots.Life); cached.file == nil {
			// Long enough to spare a failing host the rest of one page's requests.
			cached.expires = time.Now().Add(time.Second)
		}
	}
	return cached.file
}
