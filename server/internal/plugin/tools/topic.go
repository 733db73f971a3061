package tools

import (
	"cmp"
	"context"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
)

// leastExamples is the fewest examples of each kind, so that some are left to learn from while others are held out.
const leastExamples = 3

// DraftTopic has a classifier write a topic file for some keywords.
func (t Tools) DraftTopic(ctx context.Context, req *furrowv1.DraftTopicRequest) (*furrowv1.DraftTopicResponse, error) {
	choice, err := settings.Validate(&furrowv1.CrawlSettings{
		Name: req.GetName(), Seeds: req.GetSeeds(), Keywords: req.GetKeywords(), Classifier: &req.Classifier,
	})
	err = cmp.Or(err, settings.Check(len(req.GetKeywords()) > 0, "keywords", "give at least one"))
	if err != nil {
		return nil, err
	}
	draft := &furrowv1.DraftTopicResponse{}
	err = t.call(ctx, pluginset.Classifier, choice, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Draft(ctx, &pluginv1.DraftRequest{Name: choice.GetName(), Seeds: choice.GetSeeds()})
		draft.TopicFile, draft.Notices = reply.GetTopicFile(), p.Topic.GetNotices()
		return err
	})
	return draft, err
}

// TrainTopic has a classifier fit a topic to examples.
func (t Tools) TrainTopic(ctx context.Context, req *furrowv1.TrainTopicRequest) (*furrowv1.Training, error) {
	choice, err := settings.Validate(&furrowv1.CrawlSettings{
		Topic: req.GetTopic(), TopicFile: req.GetTopicFile(), Keywords: req.GetKeywords(), Classifier: &req.Classifier,
	})
	err = cmp.Or(err, checkEnough("good", req.GetGood()), checkEnough("bad", req.GetBad()))
	if err != nil {
		return nil, err
	}
	request := &pluginv1.TrainRequest{Good: req.GetGood(), Bad: req.GetBad(), FromScratch: !settings.HasTopic(choice)}
	var training *furrowv1.Training
	err = t.call(ctx, pluginset.Classifier, choice, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Train(ctx, request)
		training = reply.GetTraining()
		return err
	})
	return training, err
}

func checkEnough(field string, examples []*furrowv1.Document) error {
	count := len(examples)
	return settings.Check(count >= leastExamples, field, "give at least %d examples, not %d", leastExamples, count)
}
