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

func (s scorerServer) Score(ctx context.Context, req *pluginv1.ScoreRequest) (*pluginv1.ScoreResponse, error) {
	scorer, err := s.get()
	if err != nil {
		return nil, err
	}
	if user, ok := scorer.(ModelUser); ok && req.GetModel() != nil {
		user.UseModel(req.GetModel().GetData())
	}
	reply := &pluginv1.ScoreResponse{}
	if learner, ok := scorer.(Learner); ok && len(req.GetOutcomes()) > 0 {
		err = learner.Learn(ctx, convert(req.GetOutcomes(), outcome))
	}
	if err == nil && len(req.GetCandidates()) > 0 {
		reply.Priorities, err = scorer.ScoreLinks(ctx, convert(req.GetCandidates(), candidate))
	}
	if a := req.GetArticle(); err == nil && a != nil {
		var parts []ScorePart
		parts, err = scorer.ScoreArticle(ctx, Article{
			Document:  document(a.GetDocument()),
			Published: moment(a.GetPublishedAt()),
			Now:       moment(a.GetNow()),
			Notes:     a.GetNotes(),
		})
		reply.Parts = convert(parts, func(p ScorePart) *furrowv1.ScorePart {
			return &furrowv1.ScorePart{Label: valid(p.Label), Points: p.Points}
		})
	}
	return reply, refusal(err)
}

func (s scorerServer) SaveState(
	ctx context.Context, _ *pluginv1.SaveStateRequest,
) (*pluginv1.SaveStateResponse, error) {
	reply := &pluginv1.SaveStateResponse{}
	return reply, s.ifLearner(func(learner Learner) (err error) {
		reply.State, err = learner.SaveState(ctx)
		return err
	})
}

func (s scorerServer) RestoreState(
	ctx context.Context, req *pluginv1.RestoreStateRequest,
) (*pluginv1.RestoreStateResponse, error) {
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
		Language:  o.GetLanguage(),
		Marked:    o.GetMarked(),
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
