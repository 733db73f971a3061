package rejudge

import "testing"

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
