package job

import (
	"net/http"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/robots"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Answer is what one request brought.
type Answer struct {
	fetch.Response
	// Reason is unspecified when there is a body to read.
	Reason furrowv1.Reason
	Detail string
	// Redirect is the target when Reason is REDIRECTED.
	Redirect weburl.URL
	// Challenged is true of a check for bots, even once a feed's text has taken the page's place.
	Challenged bool
	// RetryAfter is how long the host asked to be left alone.
	RetryAfter time.Duration
	Took       time.Duration
	// Kept is the body once it has been read, if it was whole and the job asks for it.
	Kept []byte
}

// Retryable reports whether the request failed in a way that is worth another try.
func (a *Answer) Retryable() bool {
	return a.Reason == furrowv1.Reason_REASON_SERVER_ERROR ||
		a.Reason == furrowv1.Reason_REASON_BOT_CHALLENGE ||
		a.Reason == furrowv1.Reason_REASON_NETWORK_ERROR ||
		a.Reason == furrowv1.Reason_REASON_TIMEOUT
}

// Unchanged reports whether the site said that the request's validators still hold.
func (a *Answer) Unchanged() bool {
	return a.Status == http.StatusNotModified
}

// MovedForGood reports whether the answer is a permanent redirect.
func (a *Answer) MovedForGood() bool {
	return a.Status == http.StatusMovedPermanently || a.Status == http.StatusPermanentRedirect
}

// Cookies are those that the answer sets. A challenge's are left out, since sending them back would answer it.
func (a *Answer) Cookies() []*http.Cookie {
	if a.Challenged {
		return nil
	}
	return fetch.Cookies(a.Header)
}

// Unanswered stands for a request that was cut off at our end, for which the host is not to blame.
func Unanswered() *Answer {
	return &Answer{Reason: furrowv1.Reason_REASON_WAITING}
}

// RobotsFile reads the answer to a request for robots.txt. It returns nil if the matter is still open.
func (a *Answer) RobotsFile() *robots.File {
	isRefused := a.Status/100 == 4 && a.Status != http.StatusTooManyRequests
	if a.Challenged && isRefused { // RFC 9309 goes by the status, and such a site often lets its feeds through
		return &robots.File{}
	}
	switch a.Reason {
	case furrowv1.Reason_REASON_UNSPECIFIED, furrowv1.Reason_REASON_TOO_LARGE:
		return robots.Parse(a.Body)
	case furrowv1.Reason_REASON_HTTP_ERROR, furrowv1.Reason_REASON_DOWNLOAD, furrowv1.Reason_REASON_BAD_REDIRECT:
		return &robots.File{}
	default:
		return nil
	}
}
