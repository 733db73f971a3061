package chat

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

const yes = `{"choices": [{"message": {"role": "assistant", "content": "<think>No? Hm.</think>\n Yes."}}]}`

// endpoint answers with each of some replies in turn, such as "429 {}", and keeps the requests.
func endpoint(t *testing.T, replies ...string) (*Client, *[]string) {
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		code, reply, _ := strings.Cut(replies[len(requests)], " ")
		requests = append(requests, r.URL.Path+" "+r.Header.Get("Authorization")+" "+string(body))
		status, _ := strconv.Atoi(code)
		out.Header().Set("Location", "/elsewhere")
		if reply == "later" {
			out.Header().Set("Retry-After", "3600")
		}
		out.WriteHeader(status)
		_, _ = io.WriteString(out, reply)
	}))
	t.Cleanup(server.Close)
	client, err := New(server.URL+"/v1/", "small", "secret")
	if err != nil {
		t.Fatal(err)
	}
	return client, &requests
}

func TestAQuestionIsAChatCompletion(t *testing.T) {
	client, requests := endpoint(t, "200 "+yes)
	reply, err := client.Ask(t.Context(), "Be brief.", `Is "it" so?`)
	want := `/v1/chat/completions Bearer secret {"messages":[{"role":"system","content":"Be brief."},` +
		`{"role":"user","content":"Is \"it\" so?"}],"model":"small","temperature":0}`
	if reply != "Yes." || err != nil || (*requests)[0] != want {
		t.Errorf("got %q and %v for %s", reply, err, *requests)
	}
}

func TestWhichFailuresAreTriedAgain(t *testing.T) {
	for name, test := range map[string]struct {
		replies []string
		failure string
	}{
		"a rate limit":        {[]string{"429 {}", "200 " + yes}, ""},
		"a fixed temperature": {[]string{`400 {"error": {"message": "'temperature' must be 1"}}`, "200 " + yes}, ""},
		"a long wait":         {[]string{"429 later"}, "HTTP 429"},
		"a wrong key":         {[]string{`401 {"error": {"message": "secret is no key"}}`}, "HTTP 401: … is no key"},
		"a redirect":          {[]string{"307 "}, "HTTP 307"},
		"another service":     {[]string{"200 <html>"}, "the reply is no chat completion; the URL usually ends in /v1"},
	} {
		client, requests := endpoint(t, test.replies...)
		failure := ""
		if _, err := client.Ask(t.Context(), "", ""); err != nil {
			failure = err.Error()
		}
		if failure != test.failure || len(*requests) != len(test.replies) {
			t.Errorf("%s: got %q after %d requests", name, failure, len(*requests))
		}
	}
}
