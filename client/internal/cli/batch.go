package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client/internal/userfile"
	"github.com/furrow/furrow/plugins/sdk/textfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// batchWindow is how many inputs are worked on at once.
const batchWindow = 8

// task is one input: where it stands, and the call that it makes.
type task struct {
	where string
	call  func(context.Context) (proto.Message, error)
}

func failedTask(where string, err error) task {
	return task{where, func(context.Context) (proto.Message, error) { return nil, err }}
}

// runBatch writes one result for each task, in order. A task that fails gets an error in its place, and the rest go on.
func (a *app) runBatch(cmd *cobra.Command, example proto.Message, tasks iter.Seq[task]) error {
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
				message, err := t.call(ctx)
				done <- result{t.where, message, err}
			}()
		}
	}()

	w, failures := a.writer(example), 0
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
		} else if isAboutOneInput(r.err) {
			failures++
			problem := r.where + ": " + a.explain(cmd, r.err)
			a.say("furrow: %s", problem)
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

func isAboutOneInput(err error) bool {
	s, isStatus := status.FromError(err)
	isBadURL := s.Code() == codes.InvalidArgument && furrowv1.ProblemOf(err).GetField() == "url"
	return !isStatus || s.Code() == codes.Aborted || s.Code() == codes.ResourceExhausted || isBadURL
}

// jsonLines makes a task of each line of a file that is not blank.
func jsonLines[T any](path, shape string, call func(context.Context, T) (proto.Message, error)) iter.Seq[task] {
	return func(yield func(task) bool) {
		file, err := userfile.Open(path)
		if err != nil {
			err = fmt.Errorf("%w; give a file with %s on each line, or - for standard input", err, shape)
			yield(failedTask(path, err))
			return
		}
		defer func() { _ = file.Close() }()
		number, begun := 0, false
		for line, err := range textfile.Lines(file) {
			number++
			where := strings.TrimPrefix(fmt.Sprintf("%s: line %d", path, number), "-: ")
			line = strings.TrimSuffix(strings.TrimSpace(line), ",")
			if err == nil && holdsNoRecord(line) {
				continue
			}
			if wrong := checkFirstRecord(line); wrong != nil && !begun {
				yield(failedTask(where, wrong))
				return
			}
			begun = true
			if !yield(task{where, func(ctx context.Context) (proto.Message, error) {
				var input T
				if err != nil {
					return nil, err
				}
				if err := json.Unmarshal([]byte(line), &input); err != nil {
					return nil, fmt.Errorf("expected one JSON object on each line, like %s: %w", shape, err)
				}
				message, err := call(ctx, input)
				if errors.Is(err, errMissingField) {
					err = fmt.Errorf("expected an object like %s", shape)
				}
				return message, err
			}}) {
				return
			}
		}
	}
}

// holdsNoRecord is true of blank lines, comments, and the brackets of an array with a record on each line.
func holdsNoRecord(line string) bool {
	return line == "" || line == "[" || line == "]" || line[0] == '#' || strings.HasPrefix(line, "//")
}

var (
	errMissingField = errors.New("a field is missing")
	errBodyForText  = errors.New(`it has "body" and no "text": rename "body" to "text"`)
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
