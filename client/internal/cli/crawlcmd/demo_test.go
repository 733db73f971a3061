package crawlcmd

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/furrow/furrow/client/internal/cli/console"
)

func TestTheDemosWebhookShowsABriefing(t *testing.T) {
	var said strings.Builder
	briefing := httptest.NewRequest(http.MethodPost, "/webhook", strings.NewReader(`{"story_count": 3}`))
	showWebhook(&console.Console{Stderr: &said}, httptest.NewRecorder(), briefing)
	if got, want := said.String(), "webhook: a briefing (stories: 3)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
