package settings

import (
	"cmp"
	"net/http"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Merge returns base with the fields that patch sets. Seeds, patterns, blocked domains and site rules are added to
// those of base, and a seed's labels replace the ones that it had.
func Merge(base, patch *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	merged := proto.CloneOf(base)
	switch {
	case isInWords(patch):
		merged.Topic, merged.TopicFile = "", ""
	case HasTopic(patch):
		merged.Topic, merged.TopicFile, merged.Keywords, merged.About = "", "", nil, nil
	case patch != nil && patch.Match != nil && base.GetName() != "" && !HasTopic(base):
		merged.Topic = impliedTopic(base) // a crawl that exists keeps its topic
	}
	overlay(merged, proto.CloneOf(patch))
	if patch.GetSince() != nil {
		merged.SinceAge = patch.GetSinceAge()
	}
	merged.Seeds = Union(base.GetSeeds(), patch.GetSeeds())
	merged.Include = Union(base.GetInclude(), patch.GetInclude())
	merged.Exclude = Union(base.GetExclude(), patch.GetExclude())
	merged.BlockedDomains = Union(base.GetBlockedDomains(), patch.GetBlockedDomains())
	merged.SeedLabels = mergeLabels(base.GetSeedLabels(), patch.GetSeedLabels())
	merged.Sites = mergeSites(slices.Concat(base.GetSites(), patch.GetSites()))
	return merged
}

// mergeSites makes one rule for each domain.
func mergeSites(rules []*furrowv1.SiteRule) (merged []*furrowv1.SiteRule) {
	position := map[string]int{}
	for _, rule := range rules {
		if i, seen := position[rule.GetDomain()]; seen {
			merged[i] = mergeSite(merged[i], rule)
			continue
		}
		position[rule.GetDomain()] = len(merged)
		merged = append(merged, proto.CloneOf(rule))
	}
	return merged
}

// mergeSite adds a later rule to an earlier rule. A cookie or header field replaces only the one of the same name.
func mergeSite(earlier, later *furrowv1.SiteRule) *furrowv1.SiteRule {
	merged := proto.CloneOf(earlier)
	overlay(merged, later)
	merged.Include = Union(earlier.GetInclude(), later.GetInclude())
	merged.Exclude = Union(earlier.GetExclude(), later.GetExclude())
	merged.Withheld = stillWithheld(withheld(earlier), later)
	merged.Headers = map[string]string{}
	for _, rule := range []*furrowv1.SiteRule{earlier, later} {
		for name, value := range rule.GetHeaders() {
			merged.Headers[http.CanonicalHeaderKey(name)] = value
		}
	}
	kept := slices.DeleteFunc(slices.Clone(earlier.GetCookies()), func(old *furrowv1.Cookie) bool {
		return slices.ContainsFunc(later.GetCookies(), func(c *furrowv1.Cookie) bool {
			samePath := cmp.Or(c.GetPath(), "/") == cmp.Or(old.GetPath(), "/")
			return c.GetName() == old.GetName() && c.GetDomain() == old.GetDomain() && samePath
		})
	})
	merged.Cookies = slices.Concat(kept, later.GetCookies())
	return merged
}

// overlay replaces whole fields. proto.Merge would append to lists, and take a delay of 0s for no change.
func overlay(dst, src proto.Message) {
	src.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		dst.ProtoReflect().Set(field, value)
		return true
	})
}

// Union joins lists, and keeps the first of items that are alike.
func Union(lists ...[]string) (all []string) {
	seen := map[string]bool{}
	for _, item := range slices.Concat(lists...) {
		if !seen[item] {
			seen[item] = true
			all = append(all, item)
		}
	}
	return all
}
