package forward

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"pgregory.net/rapid"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestBadOutputsSayWhatToFixAndShowNoSecret(t *testing.T) {
	for _, c := range []struct {
		output Output
		want   string
	}{
		{Output{To: "example.test/hunter2"}, "starts with https://"},
		{Output{To: "ftp://u:hunter2@example.test"}, "starts with https://"},
		{Output{To: "postgres://u:hunter2%zz@db.test/news"}, "percent-encoded"},
		{Output{To: "nats://u:12/hunter2@broker.test/news"}, "percent-encoded"},
		{Output{To: "postgres://u:hunter2@db.test/news?sslmode=maybe"}, "sslmode"},
		{Output{To: "postgres://db.test/news?password=hunter2&sslmode=maybe"}, "sslmode"},
		{Output{To: "postgres://db.test/news?sslpassword=hunter2&sslmode=maybe"}, "sslmode"},
		{Output{To: "postgres://db.test/news?table=a%3Bb"}, "SCHEMA.NAME"},
		{Output{To: "postgres://db.test/news?gssencmode=require"}, "gssencmode"},
		{Output{To: "postgres://db.test/news?sslcrl=revoked.pem"}, "sslcrl is not supported"},
		{Output{To: "postgres://db.test/news?keepalives_idle=soon"}, "keepalives_idle"},
		{Output{To: "postgres://db.test/news?hostaddr=db.test"}, "an IP address"},
		{Output{To: "kafka://broker.test/news?compression=brotli"}, "none, gzip"},
		{Output{To: "kafka://broker.test/news?tombstones=true"}, "--changes"},
		{Output{To: "kafka://u:hunter2@broker.test"}, "in a topic"},
		{Output{To: "kafka://broker.test/news?ssl=true"}, "tls, ca, cert, key, sasl"},
		{Output{To: "kafka://u@broker.test/news"}, "FURROW_FORWARD_PASSWORD"},
		{Output{To: "kafka://u:hunter2@broker.test/news?sasl=gssapi"}, "scram-sha-512"},
		{Output{To: "nats://hunter2@broker.test/news.*"}, "without wildcards"},
		{Output{To: "nats://broker.test/news?ca=missing.pem"}, "missing.pem"},
		{Output{To: "nats://broker.test/news?creds=missing.creds"}, "missing.creds"},
		{Output{To: "nats://broker.test/news", Slack: true}, "--slack"},
		{Output{To: "smtp://u:hunter2@mail.test?to=a@b.test"}, "the sender's address"},
		{Output{To: "smtp://mail.test?from=a@b.test"}, "to: expected addresses"},
		{Output{To: "smtp://mail.test?from=a@b.test&to=c@d.test%0D%0ABcc:e@f.test"}, "to: expected addresses"},
		{Output{To: "smtp://u:12?hunter2@mail.test?from=a@b.test"}, "percent-encoded"},
		{Output{To: "smtp://mail.test:70000?from=a@b.test&to=c@d.test"}, "65535"},
		{Output{To: "smtp://mail.test?from=a@b.test&to=c@d.test&cc=e@f.test"}, "from, to"},
		{Output{To: "smtp://u@mail.test?from=a@b.test&to=c@d.test"}, "FURROW_FORWARD_PASSWORD"},
		{Output{To: "smtps://mail.test?from=a@b.test&to=c@d.test&tls=false"}, "always uses TLS"},
		{Output{To: "nats://broker.test/news", Digest: "07:00"}, "a mail server, Slack or a webhook"},
		{Output{To: "https://example.test", Digest: "25:00"}, "such as 07:00"},
		{Output{To: "https://example.test", Digest: "07:00", Changes: true}, "--changes"},
		{Output{To: "https://example.test", Secret: "hunter2!"}, "base64"},
		{Output{To: "https://example.test", Rejects: "missing/rejects.jsonl"}, "--rejects"},
	} {
		_, err := New(c.output, t.Logf)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", c.output.To, err, c.want)
		}
	}
}

func TestRedactionHidesWholeSecretsAndLeavesOrdinaryWords(t *testing.T) {
	for _, c := range []struct{ to, text, want string }{
		{"https://a.test/1", "HTTP 401 for /1", "HTTP 401 for [hidden]"},
		{"https://a.test/webhook", "check the webhook's secret", "check the webhook's secret"},
		{"https://a.test/0123456789abcdef", "no hook 0123456789abcdef", "no hook [hidden]"},
		{"https://u:0123@a.test/0123456789abcdef", "no hook 0123456789abcdef", "no hook [hidden]"},
		{"postgres://a.test/news?sslpassword=a+b", "bad sslpassword=a%20b", "bad sslpassword=[hidden]"},
	} {
		to, err := parseTarget(Output{To: c.to})
		if err != nil {
			t.Fatal(err)
		}
		if got := to.redact(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.to, got, c.want)
		}
	}
}

func TestBrokersMayBeSeveral(t *testing.T) {
	for _, to := range []string{"kafka://u:p@a.test:9093,b.test:9093/news?tls=true", "nats://a.test:4222,b.test:4222/news"} {
		if _, err := New(Output{To: to}, t.Logf); err != nil {
			t.Errorf("%s: %v", to, err)
		}
	}
}

func TestAWebhookIsGivenUpOnlyWhenItIsGoneOrTheRunIsASingleOne(t *testing.T) {
	for _, c := range []struct {
		output   Output
		failures int
		want     map[string][]int
	}{
		{Output{Follow: true}, 1000, map[string][]int{"retry": {302, 400, 401, 404, 413, 429, 500}, "stop": {410}}},
		{Output{Follow: true, Rejects: "f"}, 0, map[string][]int{"retry": {401, 404, 408}, "refused": {400, 413, 422}}},
		{Output{}, 0, map[string][]int{"accepted": {200, 204}, "retry": {400, 404}, "stop": {410}}},
		{Output{}, webhookRetries, map[string][]int{"retry": {408, 429, 503}, "refused": {400}, "stop": {302, 401, 404}}},
	} {
		for want, codes := range c.want {
			for _, code := range codes {
				got := "retry"
				switch failure, failed := errors.AsType[*webhookError](judge(&http.Response{StatusCode: code}, "")); {
				case !failed:
					got = "accepted"
				case !(&Forwarder{Output: c.output}).givesUp(failure, c.failures):
				case errors.Is(failure.verdict(), errRefused):
					got = "refused"
				case errors.Is(failure.verdict(), errSetUp):
					got = "stop"
				}
				if got != want {
					t.Errorf("%d with %+v: got %s, want %s", code, c.output, got, want)
				}
			}
		}
	}
}

func TestTheCoordinatorIsToldOfNoHostOrUser(t *testing.T) {
	for want, err := range map[string]error{
		"HTTP 404":                        judge(&http.Response{StatusCode: 404}, "no /secret here"),
		"the destination does not answer": &webhookError{error: &net.DNSError{Name: "secret.test"}},
		"SQLSTATE 28P01":                  postgresError(&pgconn.PgError{Code: "28P01", Message: "user secret"}),
		"the destination cannot be used":  badSetUp(errors.New("550 secret@mail.test"), "check it"),
	} {
		if got := publicCause(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADatabaseWithoutTheTLSThatIsRequiredIsNotRetried(t *testing.T) {
	f, err := New(Output{To: "postgres://u@127.0.0.1/news?sslmode=require"}, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	f.to.(*postgres).config.DialFunc = func(context.Context, string, string) (net.Conn, error) {
		conn, server := net.Pipe()
		go func() {
			_, _ = server.Read(make([]byte, 8))
			_, _ = server.Write([]byte("N"))
			_ = server.Close()
		}()
		return conn, nil
	}
	if err := f.to.connect(t.Context()); !errors.Is(err, errSetUp) {
		t.Errorf("got %v", err)
	}
}

func TestOptionsOfLibpqTakeEffectAndDoNotReachTheServer(t *testing.T) {
	f, err := New(Output{To: "postgres://u@a.test:1,b.test:2/news?hostaddr=127.0.0.1,127.0.0.2&keepalives=1&keepalives_idle=30" +
		"&gssencmode=prefer&ssl_min_protocol_version=TLSv1.3&fallback_application_name=desk&tcp_user_timeout=9&search_path=x"}, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	config := f.to.(*postgres).config
	addresses, _ := config.LookupFunc(t.Context(), "b.test")
	got := fmt.Sprint(config.RuntimeParams, addresses, config.TLSConfig.MinVersion == tls.VersionTLS13)
	if want := "map[application_name:desk client_encoding:UTF8 search_path:x] [127.0.0.2] true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRetryAfterIsSecondsOrADateOnTheReceiversClock(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"7": 7 * time.Second, "1e30": time.Hour, "-1": 0, "NaN": 0, "soon": 0, "": 0,
		"Mon, 01 Jan 2001 00:00:30 GMT": 30 * time.Second,
	} {
		header := http.Header{"Retry-After": {text}, "Date": {"Mon, 01 Jan 2001 00:00:00 GMT"}}
		if got := retryAfter(header, time.Now()); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestPausesGrowToTheLongest(t *testing.T) {
	for failures, want := range map[int]time.Duration{0: firstPause, 3: 8 * firstPause, 1000: longestPause} {
		if got := pauseAfter(failures, errors.New("down")); got > want || got < want*7/10 {
			t.Errorf("after %d failures: got %v, want nearly %v", failures, got, want)
		}
	}
}

func TestSlackMessageHasOneLinkAndMentionsNobody(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"<", ">", "!channel", "@here", "@", "|", "&", "\n", "](", "a"})
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "") }
		body := slackAlert(newAlerts(nil).of(&event{Article: &furrowv1.Article{
			Url: "https://example.test/" + text(), Headline: text(), SiteName: text(), Summary: text(),
			MatchedSentences: []string{text()},
		}}))
		link, rest, _ := strings.Cut(strings.Replace(body, "\n> ", "\n", 1), "|")
		if !strings.HasPrefix(link, "*<https://example.test/") || strings.Contains(link, ">") ||
			strings.Count(body, "<") != 1 || strings.Count(rest, ">") != 1 || strings.Contains(rest, "@here") {
			t.Fatalf("got %s", body)
		}
	})
}

func TestSlackGetsOneMessageASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, err := New(Output{To: "https://chat.test/hook", Slack: true}, t.Logf)
		if err != nil {
			t.Fatal(err)
		}
		chat, start := f.to.(*slack), time.Now()
		var times []time.Duration
		chat.client.Transport = roundTripper(func() { times = append(times, time.Since(start)) })
		if err := f.handle(t.Context(), eventsOf("a")); err != nil {
			t.Fatal(err)
		}
		_ = chat.send(t.Context(), eventsOf("b")[0])
		_ = chat.sendBriefing(t.Context(), briefing{})
		if got := fmt.Sprint(times); got != "[0s 1s 2s]" {
			t.Errorf("posts came after %s", got)
		}
	})
}

type roundTripper func()

func (note roundTripper) RoundTrip(*http.Request) (*http.Response, error) {
	note()
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestRowHasNoNULAndNullForWhatIsUnknown(t *testing.T) {
	values := map[string]any{}
	for _, c := range columnsOf(&event{Article: &furrowv1.Article{
		Text: "a\x00b", Authors: []string{"\x00"}, Labels: map[string]string{"a": "\x00"},
	}}) {
		values[c.name] = c.value
	}
	if values["text"] != "a\uFFFDb" || values["labels"] != "{\"a\":\"\uFFFD\"}" ||
		values["authors"].([]string)[0] != "\uFFFD" || values["published_at"].(*time.Time) != nil {
		t.Errorf("got %v", values)
	}
}
