package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/frontier"
	"github.com/furrow/furrow/server/internal/pluginhost"
)

// pluginSet holds a crawl's plugins in the order of pluginhost.Kinds. Each crawl has processes
// of its own, so one crawl's crashes and swaps never touch another. A set may have gaps.
type pluginSet [3]*pluginhost.Slot

const (
	extractorSlot = iota
	classifierSlot
	scorerSlot
)

// specOf says what to run in one slot.
func specOf(host *pluginhost.Host, slot int, settings *furrowv1.CrawlSettings) (pluginhost.Spec, error) {
	kind := pluginhost.Kinds()[slot]
	path, err := host.Find(kind, pluginName(settings, slot))
	if errors.Is(err, pluginhost.ErrUnknown) {
		err = Invalid(pluginhost.KindName(kind), "%v", err)
	}
	spec := pluginhost.Spec{Kind: kind, Path: path, Topic: topicOf(settings)}
	if slot == scorerSlot {
		spec.Strategy = scorerStrategy(settings)
	}
	return spec, err
}

// scorerStrategy is empty for the strategies that the scorer has no part in.
func scorerStrategy(settings *furrowv1.CrawlSettings) string {
	if frontier.ByGraph(settings.GetStrategy()) {
		return ""
	}
	return settings.GetStrategy()
}

func pluginName(settings *furrowv1.CrawlSettings, slot int) string {
	return [...]string{settings.GetExtractor(), settings.GetClassifier(), settings.GetScorer()}[slot]
}

// blameTopic turns a plugin's rejection of the topic or the strategy into a mistake in the request.
func blameTopic(err error, settings *furrowv1.CrawlSettings) error {
	if unknown, ok := errors.AsType[*pluginhost.StrategyError](err); ok {
		return Invalid("strategy", "%q is not one of %s", settings.GetStrategy(), strings.Join(slices.Concat(unknown.Offered, frontier.GraphStrategies()), ", "))
	}
	if errors.Is(err, pluginhost.ErrBadTopic) {
		return Invalid(topicField(settings), "%v", err)
	}
	return err
}

// openPlugins starts the wanted plugins side by side: all of them, or none.
func openPlugins(ctx context.Context, host *pluginhost.Host, settings *furrowv1.CrawlSettings, wanted func(slot int) bool) (pluginSet, error) {
	var set pluginSet
	var group errgroup.Group
	for slot := range set {
		if !wanted(slot) {
			continue
		}
		group.Go(func() error {
			spec, err := specOf(host, slot, settings)
			if err == nil {
				set[slot], err = host.Open(ctx, spec)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		set.close()
		return pluginSet{}, blameTopic(err, settings)
	}
	return set, nil
}

func everySlot(int) bool { return true }

func (set pluginSet) close() {
	for _, slot := range set {
		if slot != nil {
			slot.Close()
		}
	}
}

// infos says who the plugins are, taking those that the set lacks from before.
func (set pluginSet) infos(before []*furrowv1.PluginInfo) []*furrowv1.PluginInfo {
	infos := make([]*furrowv1.PluginInfo, len(set))
	copy(infos, before)
	for i, slot := range set {
		if slot != nil {
			infos[i] = slot.Process().Info
		}
	}
	return infos
}

// topic is what the classifier says of the topic, or else the scorer.
func (set pluginSet) topic() *pluginv1.ConfigureResponse {
	first, second := set[classifierSlot].Process().Topic, set[scorerSlot].Process().Topic
	either := func(a, b []string) []string {
		if len(a) == 0 {
			return b
		}
		return a
	}
	return &pluginv1.ConfigureResponse{
		TopicName:   cmp.Or(first.GetTopicName(), second.GetTopicName()),
		Seeds:       either(first.GetSeeds(), second.GetSeeds()),
		SearchTerms: either(first.GetSearchTerms(), second.GetSearchTerms()),
		Notices:     union(first.GetNotices(), second.GetNotices()),
	}
}
