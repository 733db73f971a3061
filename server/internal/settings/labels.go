package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/store"
)

const maxLabels = 50

// CheckLabels checks the labels of a seed or a filter.
func CheckLabels(field string, labels map[string]string) error {
	for name, value := range labels {
		if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxNameLength || len(value) > maxItemBytes {
			return Invalid(field, "%.100q: each needs a name of up to %d characters, and a value of up to %d bytes",
				name, maxNameLength, maxItemBytes)
		}
	}
	return Check(len(labels) <= maxLabels, field, "takes up to %d labels", maxLabels)
}

// normalizeLabels puts seeds in their normal form and names in lower case, and joins the entries for one seed.
func normalizeLabels(s *furrowv1.CrawlSettings) error {
	given := s.GetSeedLabels()
	s.SeedLabels = nil
	bySeed := map[string]map[string]string{}
	for _, entry := range given {
		url, err := ParseURL("seed_labels.seed", entry.GetSeed())
		if err = cmp.Or(err, CheckLabels("seed_labels.labels", entry.GetLabels())); err != nil {
			return err
		}
		seed := url.Normalize().String()
		if bySeed[seed] == nil {
			bySeed[seed] = map[string]string{}
			s.SeedLabels = append(s.SeedLabels, &furrowv1.SeedLabels{Seed: seed, Labels: bySeed[seed]})
		}
		for _, name := range slices.Sorted(maps.Keys(entry.GetLabels())) {
			if store.IsSecret(name) {
				return Invalid("seed_labels.labels", "%q names a secret, and all readers see labels: drop it", name)
			}
			addLabel(bySeed[seed], name, entry.GetLabels()[name])
		}
	}
	return nil
}

// addLabel adds a value to a label and keeps its earlier values, as a feed may be in two folders.
// A value that would make the label too long is dropped.
func addLabel(labels map[string]string, name, value string) {
	const separator = "; "
	name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
	had := labels[name]
	switch {
	case value == "" || strings.Contains(separator+had+separator, separator+value+separator):
	case had == "":
		labels[name] = value
	case len(had+separator+value) <= maxItemBytes:
		labels[name] = had + separator + value
	}
}

// mergeLabels gives each seed the labels of its last entry, and leaves out those that then have none.
func mergeLabels(base, patch []*furrowv1.SeedLabels) []*furrowv1.SeedLabels {
	all, last := slices.Concat(base, patch), map[string]*furrowv1.SeedLabels{}
	for _, entry := range all {
		last[entry.GetSeed()] = entry
	}
	return slices.DeleteFunc(all, func(entry *furrowv1.SeedLabels) bool {
		return last[entry.GetSeed()] != entry || len(entry.GetLabels()) == 0
	})
}

// checkLabelled refuses labels for a URL that is not a seed, unless they are left over from when it was a seed.
func checkLabelled(before, s *furrowv1.CrawlSettings) error {
	isSeed := map[string]bool{}
	for _, entry := range before.GetSeedLabels() {
		isSeed[entry.GetSeed()] = true
	}
	for _, seed := range s.GetSeeds() {
		isSeed[seed] = true
	}
	for _, entry := range s.GetSeedLabels() {
		if !isSeed[entry.GetSeed()] {
			return Invalid("seed_labels.seed", "%.200q is not among the crawl's seeds: add it to them", entry.GetSeed())
		}
	}
	return nil
}
