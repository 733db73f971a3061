package harvest

import (
	"net/http"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

func TestABotChallengeIsNeitherThePageNorARedirect(t *testing.T) {
	const refresh = `<meta http-equiv="Refresh" content="0;/check?r=1">`
	for name, test := range map[string]struct {
		status             int
		field, value, body string
		want               reason.Reason
	}{
		"a 202 that refreshes":     {202, "Server", "x", refresh, reason.BotChallenge},
		"a 202 that reloads":       {202, "Refresh", "5", "", reason.BotChallenge},
		"a 202 from a firewall":    {202, "X-Shield-Action", "Challenge", "", reason.BotChallenge},
		"a 403 from a firewall":    {403, "Cf-Mitigated", "challenge", "", reason.BotChallenge},
		"a 200 from a firewall":    {200, "X-Waf-Action", "captcha", "", reason.BotChallenge},
		"a page sent as 202":       {202, "Server", "x", "<p>Oats", reason.None},
		"a page about a challenge": {200, "X-Section", "challenge", "", reason.None},
		"a 200 that refreshes":     {200, "Server", "x", refresh, reason.None},
		"a plain refusal":          {403, "Server", "x", "", reason.HTTPError},
	} {
		header := http.Header{test.field: {test.value}, "Set-Cookie": {"pass=1"}}
		a := &job.Answer{Response: fetch.Response{Status: test.status, Header: header, Body: []byte(test.body)}}
		readStatus(a, weburl.URL{}, time.Now())
		isChallenge := test.want == reason.BotChallenge
		if a.Reason != test.want || a.Retryable() != isChallenge || (len(a.Cookies()) == 0) != isChallenge {
			t.Errorf("%s: got %v with the cookies %v, want %v", name, a.Reason, a.Cookies(), test.want)
		}
		if isChallenge && (a.RobotsFile() != nil) != (test.status == http.StatusForbidden) {
			t.Errorf("%s: as robots.txt it gives %v", name, a.RobotsFile())
		}
	}
}
