package settings

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Merge returns base with the fields that patch sets. Seeds are added, labels are merged by their seed,
// and site rules by their domain.
func Merge(base, patch *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	merged := proto.CloneOf(base)
	if HasTopic(patch) {
		merged.Topic, merged.TopicFile, merged.Keywords = "", "", nil
	} else if patch != nil && patch.Match != nil && base.GetName() != "" && !HasTopic(base) {
		merged.Topic = topicInPlaceOfNone(base) // a crawl that exists keeps its topic
	}
	seeds, labels, sites := merged.GetSeeds(), merged.GetSeedLabels(), merged.GetSites()
	overlay(merged, proto.CloneOf(patch))
	merged.Seeds = Union(seeds, patch.GetSeeds())
	merged.SeedLabels = mergeLabels(labels, patch.GetSeedLabels())

	byDomain := map[string]*furrowv1.SiteRule{}
	merged.Sites = nil
	for _, rule := range slices.Concat(sites, patch.GetSites()) {
		if byDomain[rule.GetDomain()] == nil {
			byDomain[rule.GetDomain()] = &furrowv1.SiteRule{}
			merged.Sites = append(merged.Sites, byDomain[rule.GetDomain()])
		}
		overlay(byDomain[rule.GetDomain()], rule)
	}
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

// Reset returns settings with the named fields unset.
func Reset(settings *furrowv1.CrawlSettings, fields []string) (*furrowv1.CrawlSettings, error) {
	message := proto.CloneOf(settings).ProtoReflect()
	for _, name := range fields {
		field := message.Descriptor().Fields().ByName(protoreflect.Name(name))
		if field == nil || name == "name" || name == "seeds" {
			return nil, Invalid("reset_mask", "%q is not a setting that can be reset", name)
		}
		message.Clear(field)
	}
	return message.Interface().(*furrowv1.CrawlSettings), nil
}
