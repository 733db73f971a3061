package ui

import (
	"cmp"
	"fmt"
	"net/http"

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
	message := withMend(p)
	if status.Code(err) == codes.InvalidArgument && p.GetField() != "" {
		message = cmp.Or(labelOf(p.GetField()), p.GetField()) + ": " + message
	}
	return sentence(message)
}
