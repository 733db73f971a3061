package fetch

import (
	"net/http"
	"strings"
)

// IsChallenge reports whether a response is a check for bots, which a firewall has put in place of the page.
func (r Response) IsChallenge() bool {
	if r.Status == http.StatusAccepted && r.asksToRefresh() {
		return true
	}
	for name, values := range r.Header {
		if isChallengeField(strings.ToLower(name), strings.ToLower(strings.Join(values, ",")), r.Status) {
			return true
		}
	}
	return false
}

// isChallengeField knows firewalls by their wording, as in "cf-mitigated: challenge" or "x-amzn-waf-action: captcha".
// An ordinary page may be about a challenge, so with the status 200 the field's name must be a firewall's too.
func isChallengeField(name, value string, status int) bool {
	if value != "challenge" && value != "captcha" {
		return false
	}
	return status != http.StatusOK ||
		strings.Contains(name, "mitigat") || strings.Contains(name, "waf") || strings.Contains(name, "captcha")
}

func (r Response) asksToRefresh() bool {
	for meta := range MetaTags(r.Body) {
		if meta.HTTPEquiv == "refresh" {
			return true
		}
	}
	return r.Header.Get("Refresh") != ""
}
