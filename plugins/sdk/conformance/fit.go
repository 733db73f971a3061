package conformance

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

const (
	offTopicSentence = "The orchestra opened its season with a new symphony, and every ticket was sold. "
	sampleSize       = 24
	maxModelBytes    = 64 << 20
)

// fitRules are also met by a classifier that has no Fit, or learns nothing.
func fitRules() []rule {
	return []rule{
		{"fits an empty or odd sample, or refuses it", fitsOddSamples},
		{"is not changed by a fit", isUnchangedByFit},
		{"judges by its model alike in a new process", sharesItsModel},
	}
}

// fit returns nil if there is no model.
func fit(ctx context.Context, s *subject, sample []*pluginv1.SampledArticle) (*pluginv1.Model, error) {
	reply, err := pluginv1.NewClassifierServiceClient(s.conn).Fit(ctx, &pluginv1.FitRequest{Sample: sample})
	data := reply.GetModel()
	switch unimplemented := status.Code(err) == codes.Unimplemented; {
	case unimplemented && s.configured.GetLearns():
		return nil, errors.New("it says that it learns, but has no Fit")
	case unimplemented:
		return nil, nil
	case len(data) > maxModelBytes:
		return nil, fmt.Errorf("its model is larger than %d MiB", maxModelBytes>>20)
	case len(data) == 0:
		return nil, err
	}
	return &pluginv1.Model{
		Data: data, Digest: xxhash.Sum64(data) | 1, Classifier: s.described.GetInfo(), Revision: 1,
		Articles: int64(len(sample)),
	}, nil
}

// markedSample has marks that contradict the topic, so a classifier that heeds marks must change its verdicts.
func markedSample() (sample []*pluginv1.SampledArticle) {
	for i := range sampleSize {
		text := [...]string{sentence, offTopicSentence}[i%2]
		article := &pluginv1.SampledArticle{Document: document(strings.Repeat(text, 1+i))}
		article.Document.Url += fmt.Sprint("/", i)
		if i < sampleSize/2 {
			article.Relevant = new(text == offTopicSentence)
		}
		sample = append(sample, article)
	}
	return sample
}

func fitsOddSamples(ctx context.Context, s *subject) error {
	odd := []*pluginv1.SampledArticle{{Document: document(""), Relevant: new(true)}, {Document: document(oddText)}}
	for _, sample := range [][]*pluginv1.SampledArticle{nil, odd} {
		_, err := fit(ctx, s, sample)
		if code := status.Code(err); code != codes.OK && code != codes.InvalidArgument {
			return err
		}
	}
	return nil
}

func isUnchangedByFit(ctx context.Context, s *subject) error {
	before, err := classifyByModel(ctx, s, nil)
	if err != nil {
		return err
	}
	model, err := fit(ctx, s, markedSample())
	if err != nil {
		return err
	}
	if _, err := classifyByModel(ctx, s, model); err != nil {
		return err
	}
	after, err := classifyByModel(ctx, s, nil)
	if err == nil && !proto.Equal(before, after) {
		err = fmt.Errorf("without a model, its reply was %.300v before a fit and %.300v after", before, after)
	}
	return err
}

func sharesItsModel(ctx context.Context, s *subject) error {
	model, err := fit(ctx, s, markedSample())
	if model == nil {
		return err
	}
	here, err := classifyByModel(ctx, s, model)
	if err != nil {
		return err
	}
	return s.withNewProcess(ctx, func(next *subject) error {
		there, err := classifyByModel(ctx, next, model)
		if err == nil && !proto.Equal(here, there) {
			err = fmt.Errorf("the process that fitted it replied %.300v, and a new one %.300v", here, there)
		}
		return err
	})
}

// classifyByModel does as the coordinator does: it names the model, which may be nil, and sends the data when asked.
func classifyByModel(ctx context.Context, s *subject, model *pluginv1.Model) (*pluginv1.ClassifyResponse, error) {
	request := &pluginv1.ClassifyRequest{Document: document(strings.Repeat(offTopicSentence, 8))}
	if model != nil {
		request.Revision = &pluginv1.TopicRevision{Number: model.GetRevision(), Model: proto.CloneOf(model)}
		request.Revision.Model.Data = nil
	}
	reply, err := sendClassify(ctx, s, request)
	if reply.GetNeedsModel() && model != nil {
		request.Revision.Model = model
		reply, err = sendClassify(ctx, s, request)
	}
	if reply.GetNeedsModel() {
		return nil, errors.New("it asks for a model when it has been given all that there is")
	}
	return reply, err
}
