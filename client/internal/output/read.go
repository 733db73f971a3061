package output

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// readJSON gives the article's own fields, so that a line of `furrow read` serves wherever one of a crawl does.
func readJSON(buffer []byte, r *furrowv1.ReadPagesResponse) ([]byte, error) {
	given, _ := json.Marshal(r.GetUrl())
	if r.GetArticle() == nil {
		why, _ := json.Marshal(r.GetError())
		const line = `{"url":%[1]s,"requested_url":%[1]s,"error":%[2]s,"reason":"%[3]s"}`
		return fmt.Appendf(buffer, line, given, why, r.GetReason()), nil
	}
	text, err := appendJSON(buffer, r.GetArticle())
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(text[:len(text)-1], `,"requested_url":%s,"relevant":%t}`, given, r.GetRelevant()), nil
}

func readLines(r *furrowv1.ReadPagesResponse) []string {
	a := r.GetArticle()
	if a == nil {
		why := r.GetError()
		if mend := causeOf(r.GetReason()).mend; mend != "" && mend != retried {
			why += "; " + mend
		}
		return []string{oneLine(r.GetUrl()), "  no article: " + why, ""}
	}
	about := []string{day(a.GetPublishedAt()), strings.Join(a.GetAuthors(), ", "), a.GetCategory()}
	if !r.GetRelevant() || len(a.GetMatchedTerms()) > 0 {
		about = append(about, onTopic(r.GetRelevant()), fmt.Sprintf("relevance %.2f", a.GetRelevance()))
	}
	if a.GetPartial() {
		about = append(about, "partial")
	}
	return []string{
		cmp.Or(oneLine(a.GetHeadline()), "(no headline)"), "  " + a.GetUrl(), "  " + facts(about...), "",
		cmp.Or(a.GetMarkdown(), wrap(a.GetText(), "")), "",
	}
}
