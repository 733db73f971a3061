package settings

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// WithoutSeeds returns settings that lack some seeds and their labels. A bare domain or host stands for
// every seed on it or below it. One that matches no seed is an error.
func WithoutSeeds(settings *furrowv1.CrawlSettings, unwanted []string) (*furrowv1.CrawlSettings, error) {
	const field = "remove_seeds"
	if len(unwanted) == 0 {
		return settings, nil
	}
	keys, matched := make([]string, len(unwanted)), map[string]bool{}
	for i, raw := range unwanted {
		url, err := ParseURL(field, raw)
		if err != nil {
			return nil, err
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
	s := proto.CloneOf(settings)
	s.Seeds = slices.DeleteFunc(s.Seeds, isUnwanted)
	s.SeedLabels = slices.DeleteFunc(s.SeedLabels, func(l *furrowv1.SeedLabels) bool { return isUnwanted(l.GetSeed()) })
	for i, key := range keys {
		if !matched[key] {
			const problem = "%.200q is no seed of the crawl: give a seed's URL, or just its host"
			return nil, Invalid(field, problem, unwanted[i])
		}
	}
	return s, nil
}
