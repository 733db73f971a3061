package forward

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxAnswerBytes is how much of an answer is read.
const maxAnswerBytes = 64 << 10

// webhook posts each event by the Standard Webhooks specification.
type webhook struct {
	to     target
	client *http.Client
	// signer is nil without a secret.
	signer *standardwebhooks.Webhook
}

func newWebhook(to target, o Output) (*webhook, error) {
	w := &webhook{to: to, client: &http.Client{
		// A redirect would turn the POST into a GET, whose success says nothing of the event.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	secret := strings.TrimSpace(o.Secret)
	if secret == "" {
		return w, nil
	}
	var err error
	w.signer, err = standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("the webhook's secret (FURROW_WEBHOOK_SECRET) must be in base64, after an optional " +
			"whsec_: take the receiver's, or make one with `openssl rand -base64 32`")
	}
	return w, nil
}

func (w *webhook) connect(context.Context) error { return nil }

func (w *webhook) close() { w.client.CloseIdleConnections() }

func (w *webhook) send(ctx context.Context, e *event) error {
	body, err := lineOf(e)
	if err != nil {
		return refused(err)
	}
	return w.post(ctx, idOf(e), body)
}

func (w *webhook) split(digest *furrowv1.Digest) []*furrowv1.Digest {
	return splitDigest(digest, storiesPerMessage, oneEach)
}

func (w *webhook) sendBriefing(ctx context.Context, b briefing) error {
	body, err := lineOf(b.Digest)
	if err != nil {
		return refused(err)
	}
	return w.post(ctx, b.id, body)
}

func (w *webhook) post(ctx context.Context, id string, body []byte) error {
	request, err := w.request(ctx, id, body)
	if err != nil {
		return refused(err)
	}
	response, err := w.client.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if err != nil {
		return &webhookError{error: err}
	}
	defer func() { _ = response.Body.Close() }()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)) // the status alone decides
	// Secrets go before the text is cut, which could leave half of one.
	return judge(response, w.to.redact(string(answer)))
}

func (w *webhook) request(ctx context.Context, id string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.to.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Furrow/"+furrowv1.Release)
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if w.signer == nil {
		return request, nil
	}
	signature, err := w.signer.Sign(id, now, body)
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, err
}

// webhookError is a POST that has failed.
type webhookError struct {
	error
	// status is zero if there was no answer.
	status int
	// wait is how long the receiver has asked to be left alone.
	wait time.Duration
}

func (e *webhookError) Unwrap() error { return e.error }

func judge(response *http.Response, answer string) error {
	code := response.StatusCode
	if code/100 == 2 {
		return nil
	}
	err := fmt.Errorf("HTTP %d %s", code, http.StatusText(code))
	answer = strings.Join(strings.Fields(answer), " ")
	if answer != "" {
		err = fmt.Errorf("%w, %.200q", err, answer)
	}
	return &webhookError{error: err, status: code, wait: retryAfter(response.Header, time.Now())}
}

// verdict is what the failure means if it lasts: the receiver is down, refuses this event, or would refuse them all.
func (e *webhookError) verdict() error {
	switch e.status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired:
		return badSetUp(e, "check the secret, and the credentials in --to")
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone:
		return badSetUp(e, "check the URL in --to")
	case http.StatusRequestTimeout, http.StatusLocked, http.StatusTooEarly, http.StatusTooManyRequests:
		return e
	}
	switch e.status / 100 {
	case 3:
		return badSetUp(e, "give --to the URL that it redirects to")
	case 4:
		return refused(e)
	default:
		return checkTrust(e, "to trust its authority, name that one's PEM file in SSL_CERT_FILE")
	}
}

// retryAfter reads seconds or a date. A date counts from the receiver's own clock, if it shows that.
func retryAfter(header http.Header, now time.Time) time.Duration {
	text := header.Get("Retry-After")
	seconds, err := strconv.ParseFloat(text, 64)
	if err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longestRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	sent, err := http.ParseTime(header.Get("Date"))
	if err == nil {
		now = sent
	}
	return until.Sub(now)
}
