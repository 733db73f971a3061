package forward

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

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

func TestStatusSaysWhetherToWaitSetAsideOrStop(t *testing.T) {
	for want, codes := range map[string][]int{
		"accepted": {200, 202, 204}, "down": {408, 429, 500, 503}, "refused": {400, 413, 422}, "set-up": {302, 401, 404, 410},
	} {
		for _, code := range codes {
			got := "down"
			switch err := judge(&http.Response{StatusCode: code}, ""); {
			case err == nil:
				got = "accepted"
			case errors.Is(err, errRefused):
				got = "refused"
			case errors.Is(err, errSetUp):
				got = "set-up"
			}
			if got != want {
				t.Errorf("%d: got %s, want %s", code, got, want)
			}
		}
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

func TestRowHasNoNULAndNullForWhatIsUnknown(t *testing.T) {
	values := map[string]any{}
	for _, c := range columnsOf(&furrowv1.Article{Text: "a\x00b", Authors: []string{"\x00"}}) {
		values[c.name] = c.value
	}
	if values["text"] != "a\uFFFDb" || values["authors"].([]string)[0] != "\uFFFD" || values["published_at"].(*time.Time) != nil {
		t.Errorf("got %v", values)
	}
}
