package sdk

import (
	"context"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type scorerServer struct {
	pluginv1.UnimplementedScorerServiceServer
	*configured[Scorer]
}

func (s scorerServer) ScoreLinks(ctx context.Context, req *pluginv1.ScoreLinksRequest) (*pluginv1.ScoreLinksResponse, error) {
	scorer, err := s.get()
	if err != nil {
		return nil, err
	}
	candidates := make([]Candidate, len(req.GetCandidates()))
	for i, c := range req.GetCandidates() {
		candidates[i] = candidate(c)
	}
	priorities, err := scorer.ScoreLinks(ctx, candidates)
	return &pluginv1.ScoreLinksResponse{Priorities: priorities}, refusal(err)
}

func (s scorerServer) ScoreArticle(ctx context.Context, req *pluginv1.ScoreArticleRequest) (*pluginv1.ScoreArticleResponse, error) {
	scorer, err := s.get()
	if err != nil {
		return nil, err
	}
	parts, err := scorer.ScoreArticle(ctx, Article{
		Document:  document(req.GetDocument()),
		Published: moment(req.GetPublishedAt()),
		Now:       moment(req.GetNow()),
	})
	reply := &pluginv1.ScoreArticleResponse{}
	for _, part := range parts {
		reply.Parts = append(reply.Parts, &furrowv1.ScorePart{Label: valid(part.Label), Points: part.Points})
	}
	return reply, refusal(err)
}

func (s scorerServer) Learn(ctx context.Context, req *pluginv1.LearnRequest) (*pluginv1.LearnResponse, error) {
	reply := &pluginv1.LearnResponse{}
	return reply, s.ifLearner(func(learner Learner) error {
		outcomes := make([]Outcome, len(req.GetOutcomes()))
		for i, o := range req.GetOutcomes() {
			outcomes[i] = outcome(o)
		}
		err := learner.Learn(ctx, outcomes)
		if widener, ok := learner.(Widener); ok {
			reply.AddedTerms = widener.AddedTerms()
		}
		return err
	})
}

func (s scorerServer) SaveState(ctx context.Context, _ *pluginv1.SaveStateRequest) (*pluginv1.SaveStateResponse, error) {
	reply := &pluginv1.SaveStateResponse{}
	return reply, s.ifLearner(func(learner Learner) (err error) {
		reply.State, err = learner.SaveState(ctx)
		return err
	})
}

func (s scorerServer) RestoreState(ctx context.Context, req *pluginv1.RestoreStateRequest) (*pluginv1.RestoreStateResponse, error) {
	return &pluginv1.RestoreStateResponse{}, s.ifLearner(func(learner Learner) error {
		return learner.RestoreState(ctx, req.GetState())
	})
}

func (s scorerServer) ifLearner(do func(Learner) error) error {
	scorer, err := s.get()
	if learner, ok := scorer.(Learner); ok {
		return refusal(do(learner))
	}
	return err
}

func candidate(c *pluginv1.Candidate) Candidate {
	out := Candidate{
		URL:             c.GetUrl(),
		Depth:           int(c.GetDepth()),
		Sightings:       make([]Sighting, len(c.GetSightings())),
		HopsSinceHit:    int(c.GetHopsSinceHit()),
		Inlinks:         int(c.GetInlinks()),
		InlinkRelevance: c.GetInlinkRelevance(),
	}
	if chain := c.GetRedirects(); len(chain) > 0 {
		out.RedirectedFrom = chain[0]
	}
	for i, s := range c.GetSightings() {
		out.Sightings[i] = Sighting{
			Anchor:          s.GetAnchor(),
			Context:         s.GetContext(),
			Heading:         s.GetHeading(),
			Place:           Place(s.GetPlace()),
			Published:       moment(s.GetPublishedAt()),
			ParentURL:       s.GetParentUrl(),
			ParentHeadline:  s.GetParentHeadline(),
			ParentKind:      PageKind(s.GetParentKind()),
			ParentRelevance: s.GetParentRelevance(),
		}
	}
	return out
}

func outcome(o *pluginv1.Outcome) Outcome {
	return Outcome{
		Candidate: candidate(o.GetCandidate()),
		Result:    result(o.GetReason()),
		Kind:      PageKind(o.GetKind()),
		Relevance: o.GetRelevance(),
		Headline:  o.GetHeadline(),
		Text:      o.GetText(),
		Metadata:  o.GetMetadata(),
	}
}

func result(reason furrowv1.Reason) Result {
	switch reason {
	case furrowv1.Reason_REASON_DELIVERED:
		return ResultHit
	case furrowv1.Reason_REASON_DUPLICATE:
		return ResultDuplicate
	case furrowv1.Reason_REASON_OFF_TOPIC:
		return ResultOffTopic
	case furrowv1.Reason_REASON_NOT_ARTICLE, furrowv1.Reason_REASON_FEED, furrowv1.Reason_REASON_NEEDS_JAVASCRIPT:
		return ResultNoArticle
	case furrowv1.Reason_REASON_REDIRECTED:
		return ResultRedirect
	default:
		return ResultNothing
	}
}
