package ui

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func errReadOnly() error {
	return status.Error(codes.PermissionDenied, "your token is read-only. To change things, sign in with another")
}

func invalid(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}

// invalidField is a mistake in one input of a form.
func invalidField(field, format string, args ...any) error {
	return (&furrowv1.Problem{Field: field, Message: fmt.Sprintf(format, args...)}).Err(codes.InvalidArgument)
}

// HTTPStatus is the one for an error of the API.
func HTTPStatus(err error) int {
	switch status.Code(err) {
	case codes.Unauthenticated:
		return http.StatusUnauthorized
	case codes.PermissionDenied:
		return http.StatusForbidden
	case codes.NotFound:
		return http.StatusNotFound
	case codes.Unavailable:
		return http.StatusServiceUnavailable
	case codes.Internal:
		return http.StatusInternalServerError
	default:
		return http.StatusBadRequest
	}
}

// fail shows an error as a page of its own.
func (r *request) fail(err error) {
	if renderErr := r.renderProblem(&page{Name: "problem", Title: "That did not work"}, err); renderErr != nil {
		http.Error(r.w, problemOf(err), HTTPStatus(err))
	}
}

// renderProblem shows a page with the error, if any, that keeps it from being complete.
func (r *request) renderProblem(p *page, err error) error {
	if err != nil {
		p.Problem, p.status = problemOf(err), HTTPStatus(err)
	}
	return r.render(p)
}

// problemOf is an error as a sentence that names a setting as its form does.
func problemOf(err error) string {
	if status.Code(err) == codes.Unavailable || status.Code(err) == codes.DeadlineExceeded {
		return "Furrow does not answer at the moment. Try again shortly."
	}
	p := furrowv1.ProblemOf(err)
	message := strings.TrimPrefix(withMend(p), "not possible in this state: ")
	if status.Code(err) == codes.InvalidArgument && p.GetField() != "" {
		message = cmp.Or(labelOf(p.GetField()), p.GetField()) + ": " + message
	}
	return sentence(inPlainWords(message))
}

var (
	// flagMention does not match within a URL or a host name.
	flagMention    = regexp.MustCompile(`(^|[\s(])--([a-z]+(?:-[a-z]+)*)`)
	commandMention = regexp.MustCompile("`furrowd? [^`]*`")
)

// inPlainWords turns the API's advice, which is worded for the command line, into advice for the dashboard.
func inPlainWords(message string) string {
	message = strings.NewReplacer(
		"give --seed URL or --seeds FILE, or a search service as --seed-search URL-TEMPLATE",
		"give at least one site to start from",
		"widen the topic, or see them with --topic any", "look at the near misses under Review, or widen the topic",
		"crawl with --render auto", "turn on “Run pages’ scripts” in Settings",
		"add those as seeds, or use --scope web", "add those under Sources, or widen “Sites to visit” in Settings",
		"add seeds, or use --focus soft", "add sources, or change “Off-topic pages” in Settings",
		"; try `furrow extract` on one that should have", "",
		"`furrow explain` says why", "Explain says why",
		"the operator can permit it with --allow-private", "whoever runs Furrow can permit it",
		"which need --allow-private", "which only whoever runs Furrow can permit",
		", or give its path as --browser", "",
		"start one with `furrowd worker --nats URL`", "ask whoever runs Furrow to start one",
		"is not the next_page_token of an earlier reply", "it is damaged, so start from the first page",
		"the frontier is spent", "nothing is left to fetch",
		"it is in the frontier", "it has not had its turn yet",
	).Replace(message)
	message = commandMention.ReplaceAllString(message, "the help of whoever runs Furrow")
	return flagMention.ReplaceAllStringFunc(message, func(mention string) string {
		before, name, _ := strings.Cut(mention, "--")
		label := cmp.Or(labelOf(strings.ReplaceAll(name, "-", "_")), strings.ReplaceAll(name, "-", " "))
		return before + "the setting “" + label + "”"
	})
}
