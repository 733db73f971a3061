package output

import (
	"cmp"
	"fmt"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// markLines describes the results that are about marks.
func markLines(result proto.Message) []string {
	switch r := result.(type) {
	case *furrowv1.ReviewItem:
		return []string{
			cmp.Or(oneLine(r.GetHeadline()), "(no headline)"),
			"  " + r.GetUrl(),
			wrap(oneLine(r.GetOpening()), "  "),
			"  " + facts("now "+onTopic(r.GetRelevant()), fmt.Sprintf("relevance %.2f", r.GetRelevance()),
				oneLine(r.GetExplanation()), "id "+r.GetId()),
			"",
		}
	case *furrowv1.Mark:
		return []string{facts(verdictOf(r), oneLine(r.GetHeadline()), r.GetUrl())}
	case *furrowv1.MarkArticlesResponse:
		if r.GetJudging() {
			const rest = "the other articles are being judged again, as `furrow status` shows"
			return []string{Count(r.GetMarks(), "mark") + " stored; " + rest}
		}
		return []string{fmt.Sprintf("judged again by %s: %d added, %d retracted",
			Count(r.GetMarks(), "mark"), r.GetAdded(), r.GetRetracted())}
	default:
		return trendLines(result)
	}
}

// Judging says how far an archive has been judged again by new marks.
func Judging(j *furrowv1.Judging) string {
	if j.GetTotal() == 0 {
		return "learning from the marks"
	}
	return fmt.Sprintf("%d of %d judged again by the marks", j.GetDone(), j.GetTotal())
}

func verdictOf(mark *furrowv1.Mark) string {
	if mark.GetTeacher() == "" {
		return onTopic(mark.GetRelevant())
	}
	return onTopic(mark.GetRelevant()) + ", says the model " + oneLine(mark.GetTeacher())
}

func onTopic(relevant bool) string {
	if relevant {
		return "on topic"
	}
	return "off topic"
}
