package sdk

import (
	"context"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Fitter may be implemented by a Classifier that learns from the user's marks and, if its TopicInfo.Learns is true,
// from a crawl's own articles. It stays pure: all that it learns is in the model, which the coordinator keeps.
type Fitter interface {
	// Fit returns a model of the topic, or nothing if the topic is best left as it is.
	Fit(ctx context.Context, sample []SampledArticle) (model []byte, err error)
	// WithModel returns a classifier that judges by what Fit returned, in this process or in another.
	WithModel(model []byte) (Classifier, error)
}

// SampledArticle is one of a crawl's articles, on topic or not. Only the beginning of a long text is given.
type SampledArticle struct {
	Document
	// Marked is true if the user has said whether it is on topic, which Relevant then tells.
	Marked, Relevant bool
}

// LanguageDescriber may be implemented by the Classifier that WithModel returns, to tell the user what it has learnt.
type LanguageDescriber interface {
	DescribeLanguages() []TopicLanguage
}

// TopicLanguage is what a fit has made of the topic in one of a crawl's languages.
type TopicLanguage struct {
	// Language is an ISO 639 code.
	Language string
	// Words are the topic's in that language, beyond those that were typed. The weightiest come first.
	Words []string
	// NeedsWordModel is true if next to nothing was found in it, and the word model would have translated the topic.
	NeedsWordModel bool
}

// ModelUser may be implemented by a Scorer that can read its classifier's models.
type ModelUser interface {
	// UseModel is called with each new model, before the outcomes that were judged by it. The model may be that of
	// any classifier, and is empty if the latest fit learnt nothing.
	UseModel(model []byte)
}

func (s classifierServer) Fit(ctx context.Context, req *pluginv1.FitRequest) (*pluginv1.FitResponse, error) {
	classifier, err := s.get()
	if err != nil {
		return nil, err
	}
	fitter, canFit := classifier.(Fitter)
	if !canFit {
		return nil, status.Error(codes.Unimplemented, "it does not learn")
	}
	model, err := fitter.Fit(ctx, convert(req.GetSample(), func(a *pluginv1.SampledArticle) SampledArticle {
		return SampledArticle{Document: document(a.GetDocument()), Marked: a.Relevant != nil, Relevant: a.GetRelevant()}
	}))
	if err != nil || len(model) == 0 {
		return &pluginv1.FitResponse{}, refusal(err)
	}
	reply := &pluginv1.FitResponse{Model: model}
	fitted, err := fitter.WithModel(model)
	if describer, ok := fitted.(LanguageDescriber); ok && err == nil {
		reply.Languages = convert(describer.DescribeLanguages(), func(l TopicLanguage) *furrowv1.TopicLanguage {
			return &furrowv1.TopicLanguage{
				Language: valid(l.Language), Words: allValid(l.Words), NeedsWordModel: l.NeedsWordModel,
			}
		})
	}
	return reply, refusal(err)
}

// keptModels is how many models are cached, since pages leased just before a new model still name an older model.
const keptModels = 2

// modelCache holds the classifiers of the latest models, so that a model is sent only once.
type modelCache struct {
	mu     sync.Mutex
	latest []fitted
}

type fitted struct {
	digest     uint64
	classifier Classifier
}

// classifierFor returns nil if it needs the model's data, which the request lacks.
func (c *modelCache) classifierFor(base Classifier, model *pluginv1.Model) (Classifier, error) {
	fitter, canFit := base.(Fitter)
	if !canFit || model.GetDigest() == 0 {
		return base, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.latest, func(f fitted) bool { return f.digest == model.GetDigest() }); i >= 0 {
		return c.latest[i].classifier, nil
	}
	if len(model.GetData()) == 0 {
		return nil, nil
	}
	classifier, err := fitter.WithModel(model.GetData())
	if err != nil {
		return nil, err
	}
	c.latest = append([]fitted{{model.GetDigest(), classifier}}, c.latest[:min(len(c.latest), keptModels-1)]...)
	return classifier, nil
}
