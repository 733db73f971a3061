package crawl

import (
	"errors"
	"fmt"
)

// The ways in which a sound request can be out of place.
var (
	ErrState      = errors.New("not possible in this state")
	ErrOtherTopic = errors.New("exists with another topic")
	ErrClosing    = errors.New("the coordinator is shutting down")
)

// FieldError is a mistake in one field of a request.
type FieldError struct {
	Field   string
	Problem string
}

// Invalid returns a FieldError.
func Invalid(field, format string, args ...any) error {
	return &FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

func (e *FieldError) Error() string {
	return e.Field + ": " + e.Problem
}
