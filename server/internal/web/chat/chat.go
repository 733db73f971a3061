// Package chat asks a language model through an endpoint in the form of OpenAI's chat completions.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// timeout allows for a local model that has to be loaded first.
	timeout       = 2 * time.Minute
	maxReplyBytes = 1 << 20
	// A busy or failing endpoint is tried this often, with waits of up to longestWait between.
	tries       = 3
	longestWait = time.Minute
)

// Client is safe for concurrent use.
type Client struct {
	// Model is the name that the endpoint knows it by.
	Model string

	url  *url.URL
	key  string
	http *http.Client
	// ownTemperature is true once the model has refused ours, as reasoning models do.
	ownTemperature atomic.Bool
}

// New takes the URL below which "chat/completions" lies. The key may be empty.
func New(base, model, key string) (*Client, error) {
	endpoint, err := url.Parse(strings.TrimSpace(base))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("expected a URL such as http://localhost:11434/v1")
	}
	if !strings.HasSuffix(endpoint.Path, "/chat/completions") {
		endpoint = endpoint.JoinPath("chat", "completions")
	}
	// A redirect would send the text to a place that the operator has not named.
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Timeout: timeout, CheckRedirect: noRedirect}
	return &Client{Model: model, url: endpoint, key: key, http: client}, nil
}

// String names the model and its server, without any secret.
func (c *Client) String() string {
	return c.Model + " at " + c.url.Scheme + "://" + c.url.Host
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// refusal is an answer with another status than 200.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %.200s", r.status, r.message), ": ")
}

// Ask returns the model's reply to one message, without any reasoning that it shows first.
func (c *Client) Ask(ctx context.Context, instructions, question string) (string, error) {
	messages := []message{{"system", instructions}, {"user", question}}
	for try := 1; ; try++ {
		reply, err := c.post(ctx, messages)
		refused, _ := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			return withoutReasoning(reply), nil
		case refused == nil, try == tries:
			return "", err
		case strings.Contains(refused.message, "temperature") && !c.ownTemperature.Swap(true):
			continue
		case refused.status != http.StatusTooManyRequests && refused.status < http.StatusInternalServerError,
			refused.retryAfter > longestWait:
			return "", err
		}
		select {
		case <-time.After(cmp.Or(refused.retryAfter, time.Duration(try)*time.Second)):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (c *Client) post(ctx context.Context, messages []message) (string, error) {
	fields := map[string]any{"model": c.Model, "messages": messages}
	if !c.ownTemperature.Load() {
		fields["temperature"] = 0
	}
	body, _ := json.Marshal(fields) // strings and numbers cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), bytes.NewReader(body))
	if err != nil {
		return "", fmt.Errorf("make the request: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return "", errors.Unwrap(err) // the wrapper has the URL, which may hold a key
	}
	defer func() { _ = response.Body.Close() }()
	return c.read(response)
}

func (c *Client) read(response *http.Response) (string, error) {
	var reply struct {
		Choices []struct{ Message message }
		Error   struct{ Message string }
	}
	err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&reply)
	switch {
	case response.StatusCode != http.StatusOK:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		refused := &refusal{response.StatusCode, reply.Error.Message, time.Duration(seconds) * time.Second}
		if c.key != "" { // some endpoints quote it
			refused.message = strings.ReplaceAll(refused.message, c.key, "…")
		}
		return "", refused
	case err != nil || len(reply.Choices) == 0:
		return "", errors.New("the reply is no chat completion; the URL usually ends in /v1")
	default:
		return reply.Choices[0].Message.Content, nil
	}
}

func withoutReasoning(reply string) string {
	reply = strings.TrimSpace(reply)
	if end := strings.LastIndex(reply, "</think>"); end >= 0 && strings.HasPrefix(reply, "<think>") {
		return strings.TrimSpace(reply[end+len("</think>"):])
	}
	return reply
}
