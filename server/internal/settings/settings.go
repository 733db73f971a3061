// Package settings checks and merges a crawl's settings, and holds their defaults.
package settings

import (
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/forms"
)

const defaultUserAgent = "Furrow/" + furrowv1.Release + " (focused crawler; +https://github.com/furrow/furrow)"

const (
	defaultTopic      = "agrarian"
	defaultMinRevisit = 2 * time.Minute
	defaultMaxRevisit = 24 * time.Hour
)

// WithDefaults fills in what is unset. Defaults are not stored, so a crawl follows them as they improve.
func WithDefaults(settings *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	least, most := defaultMinRevisit, defaultMaxRevisit // each gives way to the other if that is set
	if given := settings.GetMaxRevisit(); given != nil {
		least = min(least, given.AsDuration())
	}
	if given := settings.GetMinRevisit(); given != nil {
		most = max(most, given.AsDuration())
	}
	return Merge(&furrowv1.CrawlSettings{
		MinRevisit:      durationpb.New(least),
		MaxRevisit:      durationpb.New(most),
		Revisit:         furrowv1.Revisit_REVISIT_ADAPTIVE,
		Render:          furrowv1.Render_RENDER_NEVER,
		MaxFormRequests: new(int32(forms.DefaultBudget)),
		Topic:           impliedTopic(settings),
		Scope:           furrowv1.Scope_SCOPE_SEEDS,
		Focus:           furrowv1.Focus_FOCUS_SOFT,
		Delay:           durationpb.New(time.Second),
		Timeout:         durationpb.New(30 * time.Second),
		Concurrency:     new(int32(0)),
		UserAgent:       new(defaultUserAgent),
		MaxPageBytes:    new(int64(16 << 20)),
		MaxSitemapBytes: new(int64(64 << 20)),
		MaxLinks:        new(int32(5000)),
		MaxUrlLength:    new(int32(2048)),
		MaxSitemapAge:   durationpb.New(defaultSitemapAge(settings)),
	}, settings)
}

// defaultSitemapAge is no limit, unless a watch has not been told how far to go back. It is there for news, and the
// back catalogues of a few hundred sites would keep it busy for months.
func defaultSitemapAge(settings *furrowv1.CrawlSettings) time.Duration {
	if settings.GetWatch() && settings.GetSince() == nil {
		return 365 * 24 * time.Hour
	}
	return 0
}

// HasTopic reports whether any of the fields for a topic is set.
func HasTopic(settings *furrowv1.CrawlSettings) bool {
	return settings.GetTopic() != "" || settings.GetTopicFile() != "" || isInWords(settings)
}

// isInWords is true of a topic of keywords, a sentence or both.
func isInWords(settings *furrowv1.CrawlSettings) bool {
	return len(settings.GetKeywords()) > 0 || settings.GetAbout() != ""
}

// Topic is the topic as plugins get it.
func Topic(settings *furrowv1.CrawlSettings) *pluginv1.Topic {
	topic := &pluginv1.Topic{
		Builtin: settings.GetTopic(), File: settings.GetTopicFile(), Keywords: settings.GetKeywords(),
		About: settings.GetAbout(), Match: settings.GetMatch(), Also: settings.GetAlso(),
		Literal: settings.GetLiteral(),
	}
	if !HasTopic(settings) {
		topic.Builtin = impliedTopic(settings)
	}
	return topic
}

// impliedTopic is the topic of a crawl that was given none. With a match it is "any", so the match alone decides.
func impliedTopic(settings *furrowv1.CrawlSettings) string {
	if settings.GetMatch() != "" {
		return "any"
	}
	return defaultTopic
}

// TopicField names the field that holds the topic.
func TopicField(settings *furrowv1.CrawlSettings) string {
	switch {
	case settings.GetTopicFile() != "":
		return "topic_file"
	case len(settings.GetKeywords()) > 0:
		return "keywords"
	case settings.GetAbout() != "":
		return "about"
	case settings.GetMatch() != "" && settings.GetTopic() == "":
		return "match"
	default:
		return "topic"
	}
}
