package settings

import (
	"errors"
	"fmt"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// ErrLacking is behind each error that says that a crawl cannot run without something that it once had.
var ErrLacking = errors.New("the crawl lacks something that it was given")

// FieldError is a mistake in one field of a request.
type FieldError struct {
	Field string
	Err   error
}

func (e *FieldError) Error() string {
	return e.Field + ": " + e.Err.Error()
}

func (e *FieldError) Unwrap() error { return e.Err }

// Invalid returns a FieldError, formatted as fmt.Errorf does.
func Invalid(field, format string, args ...any) error {
	return &FieldError{Field: field, Err: fmt.Errorf(format, args...)}
}

// InvalidFor is Invalid with a cause, by which each front end suggests its own fix.
func InvalidFor(cause furrowv1.Cause, field, format string, args ...any) error {
	return &FieldError{Field: field, Err: problem.New(cause, format, args...)}
}

// Conflict is Invalid for a field that does not go with another.
func Conflict(field, otherField, format string, args ...any) error {
	return &FieldError{Field: field, Err: &problem.Error{
		Err:      fmt.Errorf(format, args...),
		Cause:    furrowv1.Cause_CAUSE_FIELDS_CONFLICT,
		Metadata: map[string]string{"other_field": otherField},
	}}
}

// Check returns a FieldError unless a condition holds.
func Check(holds bool, field, format string, args ...any) error {
	if holds {
		return nil
	}
	return Invalid(field, format, args...)
}
