package cli

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"

	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestFlagGoesBeforeTheEnvironment(t *testing.T) {
	t.Setenv("FURROW_SERVER", "unix:from-environment")
	for line, want := range map[string]string{"": "unix:from-environment", "--server unix:given": "unix:given", "--db env.DB": ""} {
		env := quietEnv()
		root := rootCommand(env)
		if err := errors.Join(root.ParseFlags(strings.Fields(line)), checkFlags(env, root)); err != nil || env.Server != want {
			t.Errorf("%s: the server is %q, %v", line, env.Server, err)
		}
	}
}

func invalid(field, message string) error {
	return (&furrowv1.Problem{Field: field, Message: message}).Err(codes.InvalidArgument)
}

func TestErrorsOfTheAPIAreWordedForTheCommandLine(t *testing.T) {
	env, cmd := quietEnv(), &cobra.Command{}
	flags.AddSettings(cmd)
	if err := cmd.ParseFlags([]string{"--max-pages=-1"}); err != nil {
		t.Fatal(err)
	}
	gone := &furrowv1.Problem{Message: "crawl x is gone", Cause: furrowv1.Cause_CAUSE_CRAWL_NOT_FOUND}
	for want, err := range map[string]error{
		"--max-pages: is negative":                    invalid("max_pages", "is negative"),
		"max_depth: was not given as a flag":          invalid("max_depth", "was not given as a flag"),
		"crawl x is gone; `furrow crawls` lists them": gone.Err(codes.NotFound),
		"plain": errors.New("plain"),
	} {
		if got := env.Explain(cmd, err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func quietEnv() *command.Env {
	return &command.Env{Console: &console.Console{Stdout: io.Discard, Stderr: io.Discard}, Target: &connect.Target{}}
}
