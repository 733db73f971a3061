package output

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// trendLines describes the results of trends.
func trendLines(result proto.Message) []string {
	switch r := result.(type) {
	case *furrowv1.TrendPeriod:
		return []string{fmt.Sprintf("%s %7d", r.GetStart().AsTime().Format("2006-01-02 Mon"), r.GetArticles())}
	case *furrowv1.RisingTerm:
		lead := r.GetStory().GetArticle()
		return []string{
			facts(r.GetTerm(), Count(int64(r.GetArticles()), "article"), fmt.Sprintf("usually %.1f", r.GetExpected())),
			"  " + facts(lead.GetHeadline(), lead.GetUrl()),
			"",
		}
	default:
		return []string{fmt.Sprint(result)}
	}
}
