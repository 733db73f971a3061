// Package problem lets an error carry its cause and the setting at fault. The server's packages say only what is
// wrong. The command line, furrowd and the dashboard each word the mend, with their own flags and buttons.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Error is an error with the data of a furrowv1.Problem. It may be wrapped.
type Error struct {
	Err   error
	Cause furrowv1.Cause
	// Field is a setting of the coordinator, such as "plugin_dir". For a field of a request, see settings.Invalid.
	Field    string
	Metadata map[string]string
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// New formats an error as fmt.Errorf does, and gives it a cause.
func New(cause furrowv1.Cause, format string, args ...any) error {
	return &Error{Err: fmt.Errorf(format, args...), Cause: cause}
}

// InSetting formats an error as fmt.Errorf does, and blames a setting of the coordinator for it.
func InSetting(field, format string, args ...any) error {
	return &Error{Err: fmt.Errorf(format, args...), Field: field}
}

// Of describes any error.
func Of(err error) *furrowv1.Problem {
	data, _ := errors.AsType[*Error](err)
	data = cmp.Or(data, &Error{})
	return &furrowv1.Problem{
		Message:  strings.ToValidUTF8(err.Error(), "\uFFFD"),
		Cause:    data.Cause,
		Field:    data.Field,
		Metadata: data.Metadata,
	}
}
