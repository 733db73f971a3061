package output

import (
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestAProblemIsWordedWithItsFlag(t *testing.T) {
	const lacking = furrowv1.Cause_CAUSE_SETTING_LACKING
	for want, p := range map[string]*furrowv1.Problem{
		"x": {},
		"x; use --render auto": {
			Cause: furrowv1.Cause_CAUSE_NO_ARTICLES, UrlReason: furrowv1.Reason_REASON_NEEDS_JAVASCRIPT,
		},
		"x; restart furrowd with --warc, or --forget warc to go on without it": {Cause: lacking, Field: "warc"},
		"x; give --warc (pages) again, or --forget warc to go on without it": {
			Cause: lacking, Field: "warc", Metadata: map[string]string{"value": "pages"},
		},
	} {
		if p.Message = "x"; Problem(p) != want {
			t.Errorf("got %q, want %q", Problem(p), want)
		}
	}
}

func TestEveryCauseHasAMend(t *testing.T) {
	for number, name := range furrowv1.Cause_name {
		p := &furrowv1.Problem{Cause: furrowv1.Cause(number), UrlReason: furrowv1.Reason_REASON_TOO_DEEP}
		isWordedByItsCommand := p.GetCause() == furrowv1.Cause_CAUSE_HISTORY_REMOVED
		if number != 0 && !isWordedByItsCommand && mendOf(p) == "" {
			t.Errorf("%s has none", name)
		}
	}
}
