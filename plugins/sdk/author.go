package sdk

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// TopicAuthor may be implemented by a Classifier that can write topic files, for `furrow topic`.
type TopicAuthor interface {
	// Draft writes the classifier's topic as a file for the user to edit. The name may be empty.
	Draft(ctx context.Context, name string, seeds []string) (file string, err error)
	// Train fits the topic to examples.
	Train(ctx context.Context, examples Examples) (Training, error)
}

// Examples are the user's own texts, on topic and off it.
type Examples struct {
	Good, Bad []Document
	// FromScratch is true if the user gave no topic, so that the classifier's own is to be left out.
	FromScratch bool
}

// Training is a topic that was fitted to examples.
type Training struct {
	File string
	// Precision and Recall are measured by cross-validation over Folds parts.
	Precision, Recall float64
	Folds             int
}

func (s classifierServer) author() (TopicAuthor, error) {
	classifier, err := s.get()
	author, ok := classifier.(TopicAuthor)
	if err == nil && !ok {
		err = status.Error(codes.Unimplemented, "it cannot write topic files")
	}
	return author, err
}

func (s classifierServer) Draft(ctx context.Context, req *pluginv1.DraftRequest) (*pluginv1.DraftResponse, error) {
	author, err := s.author()
	if err != nil {
		return nil, err
	}
	file, err := author.Draft(ctx, req.GetName(), req.GetSeeds())
	return &pluginv1.DraftResponse{TopicFile: valid(file)}, refusal(err)
}

func (s classifierServer) Train(ctx context.Context, req *pluginv1.TrainRequest) (*pluginv1.TrainResponse, error) {
	author, err := s.author()
	if err != nil {
		return nil, err
	}
	examples := Examples{FromScratch: req.GetFromScratch()}
	for _, doc := range req.GetGood() {
		examples.Good = append(examples.Good, document(doc))
	}
	for _, doc := range req.GetBad() {
		examples.Bad = append(examples.Bad, document(doc))
	}
	t, err := author.Train(ctx, examples)
	training := &furrowv1.Training{
		TopicFile: valid(t.File),
		Precision: t.Precision,
		Recall:    t.Recall,
		Folds:     int32(t.Folds),
	}
	return &pluginv1.TrainResponse{Training: training}, refusal(err)
}
