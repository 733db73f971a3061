package engine

import (
	"context"
	"testing"

	"github.com/furrow/furrow/server/internal/page/crawltest"
	"github.com/furrow/furrow/server/internal/page/frontier"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestASeedThatIsStillFailingWhenTimeIsUpIsNamed(t *testing.T) {
	seed := store.NewURL(crawltest.Must(weburl.Parse("http://a.test/")), 0, 0)
	seed.Reason = reason.Waiting
	robots := &frontier.Lease{Entry: seed, Robots: true}
	refused := visit{robots, &job.Result{Answer: &job.Answer{Reason: reason.NetworkError, Detail: "refused"}}, nil}
	answered := visit{robots, &job.Result{Answer: &job.Answer{}}, nil}
	hung := visit{&frontier.Lease{Entry: seed}, nil, context.Canceled}
	for name, test := range map[string]struct {
		visits []visit
		want   string
	}{
		"never asked": {nil, ""},
		"failing":     {[]visit{refused}, "http://a.test/: its robots.txt could not be read: refused"},
		"recovered":   {[]visit{refused, answered}, ""},
		"silent":      {[]visit{answered, hung}, "http://a.test/: no answer came before the crawl's time was up"},
	} {
		failures := seedFailures{}
		for _, v := range test.visits {
			failures.note(v, v.err != nil)
		}
		if got := whyNoSeedWasReached([]*store.URL{seed}, failures); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
