package sdk

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// configuredWith serves a plugin and gives it a topic.
func configuredWith(t *testing.T, p Plugin) *grpc.ClientConn {
	conn := connect(t, p, pluginv1.ServerOptions(), pluginv1.DialOptions())
	_, err := pluginv1.NewPluginServiceClient(conn).Configure(t.Context(), &pluginv1.ConfigureRequest{})
	check(t, err)
	return conn
}

func wantStatus(t *testing.T, err error, code codes.Code, message string) {
	t.Helper()
	if s := status.Convert(err); s.Code() != code || s.Message() != message {
		t.Errorf("got %v, want %v: %s", err, code, message)
	}
}

type classifierFunc func(Document) (Verdict, error)

func (f classifierFunc) Classify(_ context.Context, doc Document, _ ClassifyOptions) (Verdict, error) {
	return f(doc)
}

func (classifierFunc) DescribeTopic() TopicInfo {
	return TopicInfo{Name: "bees", Seeds: []string{"http://hive.test/"}}
}

func classifying(f classifierFunc) Plugin {
	return Plugin{Name: "mine", Version: "2", NewClassifier: func(topic Topic) (Classifier, error) {
		if topic.Strategy == "bad" {
			return nil, errors.New("no such strategy")
		}
		return f, nil
	}}
}

func TestPluginNeedsExactlyOneKind(t *testing.T) {
	both := classifying(nil)
	both.NewScorer = func(Topic) (Scorer, error) { return nil, nil }
	for name, p := range map[string]Plugin{"none": {}, "two": both} {
		if err := (&registrar{plugin: p}).GRPCServer(nil, grpc.NewServer()); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestPluginDescribesItselfAndServesOnceItHasATopic(t *testing.T) {
	conn := connect(t, classifying(func(Document) (Verdict, error) { return Verdict{}, nil }), pluginv1.ServerOptions(), pluginv1.DialOptions())
	common, classifier := pluginv1.NewPluginServiceClient(conn), pluginv1.NewClassifierServiceClient(conn)
	described, err := common.Describe(t.Context(), &pluginv1.DescribeRequest{})
	want := &furrowv1.PluginInfo{Kind: furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER, Name: "mine", Version: "2"}
	if err != nil || !proto.Equal(described.GetInfo(), want) {
		t.Errorf("got %v, %v", described, err)
	}

	_, err = common.Configure(t.Context(), &pluginv1.ConfigureRequest{Strategy: "bad"})
	wantStatus(t, err, codes.InvalidArgument, "no such strategy")
	_, err = classifier.Classify(t.Context(), &pluginv1.ClassifyRequest{})
	wantStatus(t, err, codes.FailedPrecondition, "call Configure first")

	topic, err := common.Configure(t.Context(), &pluginv1.ConfigureRequest{})
	if err != nil || topic.GetTopicName() != "bees" || !slices.Equal(topic.GetSeeds(), []string{"http://hive.test/"}) {
		t.Errorf("got %v, %v", topic, err)
	}
	_, err = classifier.Classify(t.Context(), &pluginv1.ClassifyRequest{})
	check(t, err)
	_, err = classifier.Draft(t.Context(), &pluginv1.DraftRequest{})
	wantStatus(t, err, codes.Unimplemented, "it cannot write topic files")
}

func TestErrorOfAPluginsOwnServiceIsNotTakenForACrash(t *testing.T) {
	theirs := status.Error(codes.Unavailable, "the model is down")
	conn := configuredWith(t, classifying(func(Document) (Verdict, error) { return Verdict{}, theirs }))
	_, err := pluginv1.NewClassifierServiceClient(conn).Classify(t.Context(), &pluginv1.ClassifyRequest{})
	wantStatus(t, err, codes.InvalidArgument, theirs.Error())
}

func TestLargePageArrivesAndInvalidTextIsRepaired(t *testing.T) {
	const size = 20 << 20
	conn := configuredWith(t, Plugin{NewExtractor: func(Topic) (Extractor, error) {
		return extractorFunc(func(source Source) (Page, error) {
			if len(source.HTML) != size {
				return Page{}, errors.New("the page was cut")
			}
			return Page{Headline: "a\xff", Authors: []string{"b\xff"}, Links: []Link{{Anchor: "c\xff"}}}, nil
		}), nil
	}})
	reply, err := pluginv1.NewExtractorServiceClient(conn).Extract(t.Context(), &pluginv1.ExtractRequest{Html: make([]byte, size)})
	check(t, err)
	page := reply.GetPage()
	if got := page.GetHeadline() + page.GetAuthors()[0] + page.GetLinks()[0].GetAnchor(); got != "a\uFFFDb\uFFFDc\uFFFD" {
		t.Errorf("got %q", got)
	}
	if page.GetPublishedAt() != nil {
		t.Errorf("no date became %v", page.GetPublishedAt())
	}
}

// plainScorer does not learn.
type plainScorer struct{}

func (plainScorer) ScoreLinks(_ context.Context, candidates []Candidate) ([]float64, error) {
	return make([]float64, len(candidates)), nil
}

func (plainScorer) ScoreArticle(_ context.Context, article Article) ([]ScorePart, error) {
	return []ScorePart{{Label: article.Headline, Points: article.Now.Sub(article.Published).Hours()}}, nil
}

// learningScorer gives each link the number of outcomes that it has learnt, and keeps a byte for each as its state.
type learningScorer struct {
	plainScorer
	state   []byte
	learned chan Outcome
}

func (s *learningScorer) ScoreLinks(_ context.Context, candidates []Candidate) ([]float64, error) {
	return slices.Repeat([]float64{float64(len(s.state))}, len(candidates)), nil
}

func (s *learningScorer) Learn(_ context.Context, outcomes []Outcome) error {
	for _, o := range outcomes {
		s.state = append(s.state, 'x')
		s.learned <- o
	}
	return nil
}

func (s *learningScorer) SaveState(context.Context) ([]byte, error) { return s.state, nil }

func (s *learningScorer) RestoreState(_ context.Context, state []byte) error {
	s.state = state
	return nil
}

func scoringWith(t *testing.T, s Scorer) pluginv1.ScorerServiceClient {
	return pluginv1.NewScorerServiceClient(configuredWith(t, Plugin{NewScorer: func(Topic) (Scorer, error) { return s, nil }}))
}

func TestScorerLearnsBeforeItScoresAndKeepsItsState(t *testing.T) {
	learner := &learningScorer{learned: make(chan Outcome, 1)}
	scorer := scoringWith(t, learner)
	_, err := scorer.RestoreState(t.Context(), &pluginv1.RestoreStateRequest{State: []byte("ab")})
	check(t, err)
	reply, err := scorer.Score(t.Context(), &pluginv1.ScoreRequest{
		Candidates: []*pluginv1.Candidate{{}},
		Outcomes: []*pluginv1.Outcome{{
			Reason: furrowv1.Reason_REASON_DELIVERED,
			Candidate: &pluginv1.Candidate{
				Url: "/c", Depth: 2, Redirects: []string{"/a", "/b"}, Sightings: []*pluginv1.Sighting{{Anchor: "Bees"}},
			},
		}},
	})
	check(t, err)
	if !slices.Equal(reply.GetPriorities(), []float64{3}) {
		t.Errorf("got %v", reply)
	}
	want := Outcome{
		Result:    ResultHit,
		Candidate: Candidate{URL: "/c", Depth: 2, RedirectedFrom: "/a", Sightings: []Sighting{{Anchor: "Bees"}}},
	}
	if got := <-learner.learned; !reflect.DeepEqual(got, want) {
		t.Errorf("learnt %+v", got)
	}
	saved, err := scorer.SaveState(t.Context(), &pluginv1.SaveStateRequest{})
	if err != nil || string(saved.GetState()) != "abx" {
		t.Errorf("saved %v, %v", saved, err)
	}
}

func TestScorerNeedNotLearn(t *testing.T) {
	scorer, now := scoringWith(t, plainScorer{}), time.Now()
	reply, err := scorer.Score(t.Context(), &pluginv1.ScoreRequest{
		Outcomes: []*pluginv1.Outcome{{}},
		Article: &pluginv1.Article{
			Document:    &furrowv1.Document{Headline: "Bees"},
			PublishedAt: timestamppb.New(now.Add(-2 * time.Hour)),
			Now:         timestamppb.New(now),
		},
	})
	want := &pluginv1.ScoreResponse{Parts: []*furrowv1.ScorePart{{Label: "Bees", Points: 2}}}
	if err != nil || !proto.Equal(reply, want) {
		t.Errorf("got %v, %v", reply, err)
	}
	saved, err := scorer.SaveState(t.Context(), &pluginv1.SaveStateRequest{})
	if err != nil || saved.GetState() != nil {
		t.Errorf("saved %v, %v", saved, err)
	}
}
