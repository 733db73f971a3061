// Package batch makes a call for each input of a command, and writes the results in order.
package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/userfile"
	"github.com/furrow/furrow/plugins/sdk/textfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// batchWindow is how many inputs are worked on at once.
const batchWindow = 8

// Task is one input: where it stands, and the call that it makes.
type Task struct {
	Where string
	Call  func(context.Context) (proto.Message, error)
}

// Run writes one result for each task, in order. A task that fails gets an error in its place, and the rest go on.
func Run(env *command.Env, cmd *cobra.Command, example proto.Message, tasks iter.Seq[Task]) error {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	type result struct {
		where   string
		message proto.Message
		err     error
	}
	pending := make(chan chan result, batchWindow)
	go func() {
		defer close(pending)
		for t := range tasks {
			done := make(chan result, 1)
			select {
			case pending <- done:
			case <-ctx.Done():
				return
			}
			go func() {
				message, err := t.Call(ctx)
				done <- result{t.Where, message, err}
			}()
		}
	}()

	w, failures := env.Writer(example), 0
	for {
		var done chan result
		select {
		case done = <-pending:
		case <-ctx.Done(): // the reader may be waiting on a terminal
			return ctx.Err()
		}
		if done == nil {
			break
		}
		r := <-done
		if r.err == nil {
			r.err = w.Write(r.message)
		} else if IsAboutOneInput(r.err) {
			failures++
			problem := r.where + ": " + env.Explain(cmd, r.err)
			env.Say("furrow: %s", problem)
			r.err = w.WriteFailure(problem)
		}
		if r.err != nil {
			return r.err
		}
	}
	if failures > 0 {
		return cmp.Or(w.Close(), fmt.Errorf("%d of the inputs could not be used", failures))
	}
	return w.Close()
}

// IsAboutOneInput tells an error that spares the other inputs.
func IsAboutOneInput(err error) bool {
	s, isStatus := status.FromError(err)
	isBadURL := s.Code() == codes.InvalidArgument && furrowv1.ProblemOf(err).GetField() == "url"
	return !isStatus || s.Code() == codes.Aborted || s.Code() == codes.ResourceExhausted || isBadURL
}

// Record is a line of JSON Lines, or the error that ends them.
type Record struct {
	Where, Line string
	Err         error
}

// Records yields the lines of a file that are not blank. "-" is standard input.
func Records(path string) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		file, err := userfile.Open(path)
		if err != nil {
			yield(Record{Where: path, Err: err})
			return
		}
		defer func() { _ = file.Close() }()
		number := 0
		for line, err := range textfile.Lines(file) {
			number++
			where := strings.TrimPrefix(fmt.Sprintf("%s: line %d", path, number), "-: ")
			line = strings.TrimSuffix(strings.TrimSpace(line), ",")
			if (err != nil || !HoldsNoRecord(line)) && !yield(Record{where, line, err}) {
				return
			}
		}
	}
}

// JSONLines makes a task of each record of a file.
func JSONLines[T any](path, shape string, call func(context.Context, T) (proto.Message, error)) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		begun := false
		for r := range Records(path) {
			if _, unopened := errors.AsType[*fs.PathError](r.Err); unopened {
				r.Err = fmt.Errorf("%w; give a file with %s on each line, or - for standard input", r.Err, shape)
			} else if !begun {
				r.Err = cmp.Or(r.Err, checkFirstRecord(r.Line))
			}
			begun = true
			next := Task{r.Where, func(ctx context.Context) (proto.Message, error) {
				var input T
				if r.Err != nil {
					return nil, r.Err
				}
				if err := json.Unmarshal([]byte(r.Line), &input); err != nil {
					return nil, fmt.Errorf("expected one JSON object on each line, like %s: %w", shape, err)
				}
				message, err := call(ctx, input)
				if errors.Is(err, ErrMissingField) {
					err = fmt.Errorf("expected an object like %s", shape)
				}
				return message, err
			}}
			if !yield(next) || r.Err != nil {
				return
			}
		}
	}
}

// HoldsNoRecord is true of blank lines, comments, and the brackets of an array with a record on each line.
func HoldsNoRecord(line string) bool {
	return line == "" || line == "[" || line == "]" || line[0] == '#' || strings.HasPrefix(line, "//")
}

// The mistakes in a record that only its command can see.
var (
	ErrMissingField = errors.New("a field is missing")
	ErrBodyForText  = errors.New(`it has "body" and no "text": rename "body" to "text"`)
)

// checkFirstRecord spares a file of another kind an error for each of its lines.
func checkFirstRecord(line string) error {
	switch {
	case strings.HasPrefix(line, "<"):
		return errors.New("this is HTML, not JSON Lines: give the file by name, as `furrow extract FILE.html`, " +
			"whose output `furrow classify -` takes")
	case line == "{" || strings.HasPrefix(strings.ReplaceAll(line, " ", ""), "[{"):
		return errors.New("this is JSON, but not with one object on each line: " +
			"convert an array with `jq -c '.[]'`, and objects with `jq -c .`")
	}
	return nil
}

// IsJSONLines goes by the name.
func IsJSONLines(path string) bool {
	return path == "-" || slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// EachFile joins the tasks of several files.
func EachFile(paths []string, tasksOf func(path string) iter.Seq[Task]) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for _, path := range paths {
			for t := range tasksOf(path) {
				if !yield(t) {
					return
				}
			}
		}
	}
}
