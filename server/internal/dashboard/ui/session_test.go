package ui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/furrow/furrow/server/internal/api"
)

func TestASessionStandsForItsTokenUntilEitherEnds(t *testing.T) {
	sessions := Sessions{api.Tokens{Full: []string{"full"}, ReadOnly: []string{"read"}}}
	later, earlier := time.Now().Add(time.Hour), time.Now().Add(-time.Hour)
	_, oldSignature, _ := strings.Cut(newSession("full", earlier), ".")
	for session, want := range map[string]string{
		newSession("full", later):      "Bearer full",
		newSession("read", later):      "Bearer read",
		newSession("withdrawn", later): "",
		newSession("full", earlier):    "",
		"99999999999." + oldSignature:  "",
		"full":                         "",
	} {
		r := httptest.NewRequest(http.MethodGet, "http://localhost:7480/", nil)
		r.AddCookie(&http.Cookie{Name: "furrow-session7480", Value: session})
		if got := sessions.Authorization(r); got != want {
			t.Errorf("%s: got %q, want %q", session, got, want)
		}
	}
}
