package settings

import (
	"errors"
	"fmt"
)

// ErrLacking is behind each error that says that a crawl cannot run without something that it once had.
var ErrLacking = errors.New("the crawl lacks something that it was given")

// FieldError is a mistake in one field of a request.
type FieldError struct {
	Field   string
	Problem string
}

func (e *FieldError) Error() string {
	return e.Field + ": " + e.Problem
}

// Invalid returns a FieldError.
func Invalid(field, format string, args ...any) error {
	return &FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

// Check returns a FieldError unless a condition holds.
func Check(holds bool, field, format string, args ...any) error {
	if holds {
		return nil
	}
	return Invalid(field, format, args...)
}
