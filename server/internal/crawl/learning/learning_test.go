package learning

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestWhichVerdictsAreReversed(t *testing.T) {
	for _, c := range []struct {
		occasion  Occasion
		relevance float64
		isSettled bool
		want      bool
	}{
		{Growth, 0.95, false, true},
		{Growth, 0.55, false, false},
		{End, 0.55, false, true},
		{End, 0.45, false, false},
		{End, 0.1, false, true},
		{End, 0.1, true, false},
		{Growth, 0.95, true, false},
		{Request, 0.45, true, true},
	} {
		verdict := &furrowv1.Verdict{Relevant: c.relevance >= 0.5, Relevance: c.relevance}
		if got := c.occasion.reverses(verdict, c.isSettled); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAllFitsTogetherJudgeEachArticleAFewTimes(t *testing.T) {
	const articles = 1_000_000
	judged := int64(0)
	for at := NextFit(0); at <= articles; at = NextFit(at) {
		judged += at
	}
	if judged < articles || judged > 3*articles {
		t.Errorf("%d verdicts", judged)
	}
}
