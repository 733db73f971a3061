package rejudge

import (
	"context"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/crawl/state"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/store"
)

// A fit has a sample of the archive, and the latest marks.
const (
	sampleArticles   = 2000
	sampleMarks      = 2000
	sampleCharacters = 6000
	maxModelBytes    = 64 << 20
)

// builtInSample is for a built-in topic. Its long list of terms leaves less to learn, and most crawls pay for its fits.
const builtInSample = 400

// fitAndStore gives the crawl, and the pass, a new revision.
func (p *Pass) fitAndStore(ctx context.Context, final bool) error {
	next, err := p.fit(ctx)
	if err != nil {
		return err
	}
	next.Model.Final = final
	if err := p.turnIfCurrent(ctx, func(s *state.State) error { return s.SetRevision(next) }); err != nil {
		return err
	}
	p.Revision = next
	return nil
}

// fit has the classifier fit the topic, and gives the revision that follows the pass's.
// Its model has no data if the classifier cannot fit, or learns nothing.
func (p *Pass) fit(ctx context.Context) (*pluginv1.TopicRevision, error) {
	articles, err := CountArticles(p.records())
	if err != nil {
		return nil, err
	}
	size := sampleArticles
	if settings.Topic(p.Settings).GetBuiltin() != "" {
		size = builtInSample
	}
	request, err := sample(p.records(), size)
	if err != nil {
		return nil, err
	}
	model := &pluginv1.Model{Articles: articles, Revision: p.Revision.GetNumber() + 1}
	err = p.classifier().CallSlow(ctx, func(ctx context.Context, classifier *pluginhost.Process) error {
		reply, err := classifier.Classifier.Fit(ctx, request)
		model.Data, model.Languages, model.Classifier = reply.GetModel(), reply.GetLanguages(), classifier.Info
		if status.Code(err) == codes.Unimplemented {
			return nil
		}
		if len(model.GetData()) > maxModelBytes {
			return fmt.Errorf("its model is larger than %d MiB", maxModelBytes>>20)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("fit the topic: %w", err)
	}
	if len(model.GetData()) > 0 {
		model.Digest = xxhash.Sum64(model.GetData()) | 1 // zero stands for no data
	}
	return &pluginv1.TopicRevision{Number: model.GetRevision(), Model: model}, nil
}

func sample(db store.Committed, size int) (*pluginv1.FitRequest, error) {
	stored, err := db.LatestMarks(sampleMarks)
	if err != nil {
		return nil, err
	}
	request, marked := &pluginv1.FitRequest{}, map[string]bool{}
	for _, mark := range stored {
		document := job.DocumentOf(pageOf(mark.Mark))
		request.Sample = append(request.Sample, &pluginv1.SampledArticle{Document: document, Relevant: &mark.Relevant})
		marked[mark.GetUrl()] = true
	}
	documents, err := db.Sample(size, sampleCharacters)
	for _, document := range documents {
		if !marked[document.GetUrl()] {
			request.Sample = append(request.Sample, &pluginv1.SampledArticle{Document: document})
		}
	}
	return request, err
}

// Counter counts a crawl's URLs by their reason.
type Counter interface {
	Count(reason.Reason) (int64, error)
}

// CountArticles is how many a crawl has judged in all its life, but for copies.
func CountArticles(db Counter) (int64, error) {
	delivered, err := db.Count(reason.Delivered)
	if err != nil {
		return 0, err
	}
	rejected, err := db.Count(reason.OffTopic)
	return delivered + rejected, err
}

// ModelOf returns a revision's model if that classifier has fitted it, and otherwise nil.
func ModelOf(revision *pluginv1.TopicRevision, classifier *pluginhost.Process) *pluginv1.Model {
	if !proto.Equal(revision.GetModel().GetClassifier(), classifier.Info) {
		return nil
	}
	return revision.GetModel()
}

// LacksModel reports whether a classifier has something to learn from, and no model yet.
func LacksModel(db store.Committed, revision *pluginv1.TopicRevision, classifier *pluginhost.Process) (bool, error) {
	if ModelOf(revision, classifier) != nil {
		return false, nil
	}
	marks, err := db.LatestMarks(1)
	if len(marks) > 0 || err != nil {
		return err == nil, err
	}
	articles, err := CountArticles(db)
	return classifier.Topic.GetLearns() && articles >= firstFit, err
}
