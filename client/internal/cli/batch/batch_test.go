package batch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/console"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBatchKeepsItsOrderAndGoesOnAfterABadLine(t *testing.T) {
	lastDone := make(chan struct{})
	type input struct{ Headline string }
	tasks := JSONLines(file(t, "{\"headline\": \"first\"}\n\n# note\nnonsense\n{\"headline\": \"last\"},\n"), "{}",
		func(_ context.Context, in input) (proto.Message, error) {
			if in.Headline == "first" {
				<-lastDone
			} else {
				close(lastDone)
			}
			return &furrowv1.Document{Headline: in.Headline}, nil
		})
	var out strings.Builder
	env, cmd := &command.Env{Console: &console.Console{Stdout: &out, Stderr: io.Discard, Format: "jsonl"}}, &cobra.Command{}
	cmd.SetContext(t.Context())
	wantError(t, Run(env, cmd, &furrowv1.Document{}, tasks), "1 of the inputs")
	want := []string{`"first"`, "line 4: expected one JSON object", `"last"`}
	if got := slices.Collect(strings.Lines(out.String())); !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %q", got)
	}
}
