package harvest

import (
	"net/http"
	"testing"
	"time"
)

func TestRetryAfterIsSecondsOrADateByTheServersClock(t *testing.T) {
	for value, want := range map[string]time.Duration{
		" 120": 2 * time.Minute, "Tue, 10 Mar 2026 09:00:30 GMT": 30 * time.Second, "Tue, 10 Mar 2026 08:00:00 GMT": 0,
		"99999999999999": maxRetryAfter, "-5": 0, "NaN": 0, "soon": 0,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}, "Date": {"Tue, 10 Mar 2026 09:00:00 GMT"}}, time.Now()); got != want {
			t.Errorf("%q gives %v, want %v", value, got, want)
		}
	}
}
