package crawl

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/forms"
	"github.com/furrow/furrow/server/internal/frontier"
)

const (
	defaultTopic      = "agrarian"
	defaultMinRevisit = 2 * time.Minute
	defaultMaxRevisit = 24 * time.Hour
)

// withDefaults fills in what is unset. Defaults are not stored, so a crawl follows them as they improve.
func withDefaults(settings *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	least, most := defaultMinRevisit, defaultMaxRevisit // each gives way to the other if that is set
	if given := settings.GetMaxRevisit(); given != nil {
		least = min(least, given.AsDuration())
	}
	if given := settings.GetMinRevisit(); given != nil {
		most = max(most, given.AsDuration())
	}
	return merge(&furrowv1.CrawlSettings{
		MinRevisit:      durationpb.New(least),
		MaxRevisit:      durationpb.New(most),
		Revisit:         furrowv1.Revisit_REVISIT_ADAPTIVE,
		Render:          furrowv1.Render_RENDER_NEVER,
		MaxFormRequests: new(int32(forms.DefaultBudget)),
		Topic:           defaultTopic,
		Scope:           furrowv1.Scope_SCOPE_SEEDS,
		Focus:           furrowv1.Focus_FOCUS_SOFT,
		Delay:           durationpb.New(time.Second),
		Timeout:         durationpb.New(30 * time.Second),
		Concurrency:     new(int32(0)),
		UserAgent:       new("Furrow/" + furrowv1.Release + " (focused crawler; +https://github.com/furrow/furrow)"),
		MaxPageBytes:    new(int64(16 << 20)),
		MaxSitemapBytes: new(int64(64 << 20)),
		MaxLinks:        new(int32(5000)),
		MaxUrlLength:    new(int32(2048)),
		MaxSitemapAge:   durationpb.New(365 * 24 * time.Hour),
	}, settings)
}

// merge returns base with the fields that patch sets. Seeds are added, and site rules are merged by their domain.
func merge(base, patch *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	merged := proto.CloneOf(base)
	if hasTopic(patch) {
		merged.Topic, merged.TopicFile, merged.Keywords = "", "", nil
	}
	seeds, sites := merged.GetSeeds(), merged.GetSites()
	overlay(merged, proto.CloneOf(patch))
	merged.Seeds = union(seeds, patch.GetSeeds())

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

func union(lists ...[]string) (all []string) {
	seen := map[string]bool{}
	for _, item := range slices.Concat(lists...) {
		if !seen[item] {
			seen[item], all = true, append(all, item)
		}
	}
	return all
}

// reset returns settings with the named fields unset.
func reset(settings *furrowv1.CrawlSettings, fields []string) (*furrowv1.CrawlSettings, error) {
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

func hasTopic(settings *furrowv1.CrawlSettings) bool {
	return settings.GetTopic() != "" || settings.GetTopicFile() != "" || len(settings.GetKeywords()) > 0
}

// topicOf is the topic as plugins get it.
func topicOf(settings *furrowv1.CrawlSettings) *pluginv1.Topic {
	if !hasTopic(settings) {
		return &pluginv1.Topic{Builtin: defaultTopic}
	}
	return &pluginv1.Topic{Builtin: settings.GetTopic(), File: settings.GetTopicFile(), Keywords: settings.GetKeywords()}
}

// topicField names the field that holds the topic.
func topicField(settings *furrowv1.CrawlSettings) string {
	switch {
	case settings.GetTopicFile() != "":
		return "topic_file"
	case len(settings.GetKeywords()) > 0:
		return "keywords"
	default:
		return "topic"
	}
}

func scheduleOf(settings *furrowv1.CrawlSettings) frontier.Schedule {
	return frontier.ScheduleOf(withDefaults(&furrowv1.CrawlSettings{
		MinRevisit: settings.GetMinRevisit(), MaxRevisit: settings.GetMaxRevisit(), Revisit: settings.GetRevisit(),
	}))
}
