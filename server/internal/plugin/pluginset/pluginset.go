// Package pluginset starts the plugins that a crawl's settings name.
package pluginset

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/settings"
)

// Role is a plugin's place in a Set, and in an article's list of plugins.
type Role int

// The roles, in the order of pluginhost.Kinds.
const (
	Extractor Role = iota
	Classifier
	Scorer
)

// Set holds a crawl's plugins by role.
// Each crawl has its own processes, so a crash or a swap in one crawl never affects another. A role may be empty.
type Set [3]*pluginhost.Slot

// Spec says what to run in one role.
func Spec(host *pluginhost.Host, role Role, s *furrowv1.CrawlSettings) (pluginhost.Spec, error) {
	kind := pluginhost.Kinds()[role]
	path, err := host.Find(kind, Name(s, role))
	if errors.Is(err, pluginhost.ErrUnknown) {
		err = settings.Invalid(pluginhost.KindName(kind), "%w", err)
	}
	spec := pluginhost.Spec{Kind: kind, Path: path, Topic: settings.Topic(s)}
	if role == Scorer {
		spec.Strategy = ScorerStrategy(s)
	}
	return spec, err
}

// ScorerStrategy is empty for the strategies that the scorer has no part in.
func ScorerStrategy(s *furrowv1.CrawlSettings) string {
	if settings.IsLinkStrategy(s.GetStrategy()) {
		return ""
	}
	return s.GetStrategy()
}

// Name is empty for a stock plugin.
func Name(s *furrowv1.CrawlSettings, role Role) string {
	return [...]string{s.GetExtractor(), s.GetClassifier(), s.GetScorer()}[role]
}

// BlameRequest turns a plugin's rejection of the topic or the strategy into a mistake in the request.
func BlameRequest(err error, s *furrowv1.CrawlSettings) error {
	if unknown, ok := errors.AsType[*pluginhost.StrategyError](err); ok {
		offered := strings.Join(slices.Concat(unknown.Offered, settings.LinkStrategies()), ", ")
		return settings.Invalid("strategy", "%q is not one of %s", s.GetStrategy(), offered)
	}
	if errors.Is(err, pluginhost.ErrBadTopic) {
		return settings.Invalid(settings.TopicField(s), "%w", err)
	}
	return err
}

// Open starts the wanted plugins side by side: all of them, or none.
func Open(ctx context.Context, host *pluginhost.Host, s *furrowv1.CrawlSettings, wanted func(Role) bool) (Set, error) {
	var set Set
	var group errgroup.Group
	for role := range Role(len(set)) {
		if !wanted(role) {
			continue
		}
		group.Go(func() error {
			spec, err := Spec(host, role, s)
			if err == nil {
				set[role], err = host.Open(ctx, spec)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		set.Close()
		return Set{}, BlameRequest(err, s)
	}
	return set, nil
}

// Check finds the plugins that some settings name, and starts none.
func Check(host *pluginhost.Host, s *furrowv1.CrawlSettings) error {
	for role := range Role(len(Set{})) {
		if _, err := Spec(host, role, s); err != nil {
			return err
		}
	}
	return nil
}

// Only wants one role.
func Only(wanted Role) func(Role) bool {
	return func(role Role) bool { return role == wanted }
}

// All wants every role.
func All(Role) bool { return true }

// Close stops the plugins, and empties the set.
func (set *Set) Close() {
	for _, slot := range set {
		if slot != nil {
			slot.Close()
		}
	}
	*set = Set{}
}

// Complete reports whether the set has a plugin in every role.
func (set *Set) Complete() bool { return !slices.Contains(set[:], nil) }

// Sleep stops the processes until they are next called.
func (set *Set) Sleep() {
	for _, slot := range set {
		if slot != nil {
			slot.Sleep()
		}
	}
}

// Awake reports whether the set has a process.
func (set *Set) Awake() bool {
	return slices.ContainsFunc(set[:], func(slot *pluginhost.Slot) bool { return slot != nil && !slot.Asleep() })
}

// Infos gives the name and version of each plugin. For an empty role it takes them from before.
func (set *Set) Infos(before []*furrowv1.PluginInfo) []*furrowv1.PluginInfo {
	infos := make([]*furrowv1.PluginInfo, len(set))
	copy(infos, before)
	for role, slot := range set {
		if slot != nil {
			infos[role] = slot.Process().Info
		}
	}
	return infos
}

// Topic is what the classifier says of the topic, with blanks filled in by the scorer. It is nil if either is missing.
func (set *Set) Topic() *pluginv1.ConfigureResponse {
	if set[Classifier] == nil || set[Scorer] == nil {
		return nil
	}
	first, second := set[Classifier].Process().Topic, set[Scorer].Process().Topic
	either := func(a, b []string) []string {
		if len(a) == 0 {
			return b
		}
		return a
	}
	return &pluginv1.ConfigureResponse{
		TopicName:   cmp.Or(first.GetTopicName(), second.GetTopicName()),
		Description: cmp.Or(first.GetDescription(), second.GetDescription()),
		Seeds:       either(first.GetSeeds(), second.GetSeeds()),
		SearchTerms: either(first.GetSearchTerms(), second.GetSearchTerms()),
		Notices:     settings.Union(first.GetNotices(), second.GetNotices()),
	}
}
