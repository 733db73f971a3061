package harvest

import (
	"context"
	"encoding/json"
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const maxSearchRedirects = 5

// Search gives the results of one query to a search service, which may answer
// in SearXNG's JSON, in a feed or in HTML. mayAsk is called before each request.
func (h *Harvester) Search(ctx context.Context, j job.Job, mayAsk func() bool) (urls []string, _ error) {
	for hops := 0; hops <= maxSearchRedirects && mayAsk(); hops++ {
		answer := h.Fetch(ctx, j)
		if answer.Reason == furrowv1.Reason_REASON_REDIRECTED {
			j.URL = answer.Redirect
			continue
		}
		var listed struct{ Results []struct{ URL string } }
		if json.Unmarshal(answer.Body, &listed) == nil {
			for _, result := range listed.Results {
				if url, err := weburl.Parse(result.URL); err == nil {
					urls = append(urls, url.String())
				}
			}
			return urls, nil
		}
		result, err := h.Read(ctx, j, answer)
		if err == nil && result.Page == nil {
			err = fmt.Errorf("%s: %s", j.URL.Host, answer.Detail)
		}
		for _, link := range result.Links {
			place := link.GetPlace()
			inContent := place == furrowv1.LinkPlace_LINK_PLACE_CONTENT || place == furrowv1.LinkPlace_LINK_PLACE_BODY
			if place == furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY || inContent && link.Target.Site() != j.URL.Site() {
				urls = append(urls, link.Target.String())
			}
		}
		return urls, err
	}
	return nil, nil
}
