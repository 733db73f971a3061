package settings

import (
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// removeSeeds keeps the seeds' labels, which their articles still carry. A bare domain or host stands for
// every seed on it or below it. One that matches no seed is an error.
func removeSeeds(s *furrowv1.CrawlSettings, unwanted []string) error {
	const field = "remove_seeds"
	if len(unwanted) == 0 {
		return nil
	}
	keys, matched := make([]string, len(unwanted)), map[string]bool{}
	for i, raw := range unwanted {
		url, err := ParseURL(field, raw)
		if err != nil {
			return err
		}
		keys[i] = url.Normalize().String()
		if !strings.ContainsAny(strings.TrimSpace(raw), "/:?") {
			keys[i] = url.Hostname()
		}
		matched[keys[i]] = false
	}
	isUnwanted := func(seed string) (found bool) {
		url, _ := weburl.Parse(seed) // it was checked when it was added
		for _, key := range append(slices.Collect(url.Domains), seed) {
			if _, given := matched[key]; given {
				matched[key], found = true, true
			}
		}
		return found
	}
	s.Seeds = slices.DeleteFunc(s.Seeds, isUnwanted)
	for i, key := range keys {
		if !matched[key] {
			const problem = "%.200q is no seed of the crawl: give a seed's URL, or just its host"
			return Invalid(field, problem, unwanted[i])
		}
	}
	return nil
}
