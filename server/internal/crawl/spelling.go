package crawl

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/sources"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// respell gives the seeds of a request as the crawl knows them. It leaves what it cannot read for the check to refuse.
func (m *Manager) respell(
	record *store.Crawl, given []string, request *furrowv1.UpdateCrawlRequest,
) (_ *furrowv1.UpdateCrawlRequest, err error) {
	request = proto.CloneOf(request)
	for i, seed := range request.GetSettings().GetSeeds() {
		request.Settings.Seeds[i], err = m.onKnownOrigin(record, seed)
		if err != nil {
			return nil, err
		}
	}
	for _, labelled := range request.GetSettings().GetSeedLabels() {
		labelled.Seed, err = m.onKnownOrigin(record, labelled.GetSeed())
		if err != nil {
			return nil, err
		}
	}
	if len(request.GetRemoveSeeds()) == 0 {
		return request, nil
	}
	seeds, err := m.db.Seeds(record.ID)
	request.RemoveSeeds = asGiven(request.GetRemoveSeeds(), given, seeds)
	return request, err
}

// onKnownOrigin gives a seed without a scheme the origin at which its host is known to answer.
func (m *Manager) onKnownOrigin(record *store.Crawl, seed string) (string, error) {
	url, err := weburl.ParseSeed(seed)
	if err != nil || strings.Contains(seed, "://") {
		return seed, nil //nolint:nilerr // the check of the settings words the mistake
	}
	site, err := m.db.Committed(record.ID).Site(url.Site())
	if err != nil || site.Home == "" {
		return seed, err
	}
	home, err := weburl.Parse(site.Home)
	if (sources.Choice{URL: home}).Host() == (sources.Choice{URL: url}).Host() && url.Host == url.Hostname() {
		url.Scheme, url.Host = home.Scheme, home.Host
		return url.String(), err
	}
	return seed, err
}

// asGiven puts in the place of each unwanted URL or domain the given seeds that are there, or that redirect there.
func asGiven(unwanted, given []string, stored []*store.URL) (seeds []string) {
	next := map[weburl.URL]weburl.URL{}
	for _, seed := range stored {
		if seed.RedirectsTo != (weburl.URL{}) {
			next[seed.Location] = seed.RedirectsTo.Normalize()
		}
	}
	leadingTo := map[string][]string{} // by URL and by domain
	for _, seed := range given {
		url, _ := weburl.Parse(seed) // it was checked when it was added
		var passed []weburl.URL
		for more := true; more && !slices.Contains(passed, url); url, more = next[url] {
			passed = append(passed, url)
			for _, key := range append(slices.Collect(url.Domains), url.String()) {
				leadingTo[key] = append(leadingTo[key], seed)
			}
		}
	}
	for _, raw := range unwanted {
		url, _ := weburl.ParseSeed(raw) // a mistake leads nowhere
		key := url.Normalize().String()
		if !strings.ContainsAny(strings.TrimSpace(raw), "/:?") {
			key = url.Hostname()
		}
		if leadingTo[key] == nil {
			seeds = append(seeds, raw)
		}
		seeds = append(seeds, leadingTo[key]...)
	}
	return seeds
}
