package command

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// exclusiveFlags matches what cobra says of two flags that cannot go together.
var exclusiveFlags = regexp.MustCompile(`^if any flags in the group .*; \[(\S+) (\S+)\] were all set$`)

// Explain words an error for the command line, with the flag in place of the API's field.
func (e *Env) Explain(cmd *cobra.Command, err error) string {
	s, isStatus := status.FromError(err)
	switch {
	case errors.Is(err, calls.ErrSeveralCrawls) && cmd.Flag("crawl") != nil:
		return err.Error() + "; give it as --crawl NAME"
	case !isStatus:
		return exclusiveFlags.ReplaceAllString(err.Error(), "give either --$1 or --$2, not both")
	case s.Code() == codes.Unavailable && isHTTP(e.Server, s):
		return "--server: give the HOST:PORT of furrowd's --listen, such as localhost:7433, and not a web URL or the " +
			"dashboard's port"
	case s.Code() == codes.Unavailable && e.Server != "":
		const problem = "no coordinator answers at %s: start furrowd there, or correct --server, --tls or --tls-ca (%s)"
		return fmt.Sprintf(problem, e.Server, s.Message())
	case s.Code() == codes.Unavailable:
		return "the coordinator has gone away; nothing is lost, so run the command again"
	case s.Code() == codes.Unauthenticated:
		return "the coordinator needs one of its tokens: give it as --token or in FURROW_TOKEN"
	case s.Code() == codes.ResourceExhausted:
		return "the request is larger than the coordinator's --max-request-mib (" + s.Message() + ")"
	}
	p := furrowv1.ProblemOf(err)
	if s.Code() == codes.InvalidArgument && p.GetField() != "" {
		return nameOfField(cmd, p.GetField()) + ": " + output.Problem(p)
	}
	return output.Problem(p)
}

// nameOfField is what the user typed to fill a field of the API, or else the field's own name.
func nameOfField(cmd *cobra.Command, field string) string {
	given := slices.DeleteFunc(flags.OfField(field), func(name string) bool { return !cmd.Flags().Changed(name) })
	switch {
	case field == "topic_file" && cmd.Flags().Changed("topic"):
		return cmd.Flag("topic").Value.String()
	case len(given) > 0:
		return "--" + strings.Join(given, " or --")
	default:
		return field
	}
}

// isHTTP is true if --server was given as a URL, or a web server has answered there.
func isHTTP(server string, failure *status.Status) bool {
	return strings.HasPrefix(server, "http://") || strings.HasPrefix(server, "https://") ||
		strings.Contains(failure.Message(), "looked like an HTTP/1.1 header")
}

// ExplainFlagError says what a flag takes, or what was likely meant by one that the command does not have.
func ExplainFlagError(cmd *cobra.Command, err error) error {
	if unparsed, ok := errors.AsType[*strconv.NumError](err); ok {
		err = errors.New(strings.Replace(err.Error(), unparsed.Error(), expected(unparsed), 1))
	}
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	switch {
	case !isUnknown:
	case unknown.GetSpecifiedShortnames() != "" && cmd.Name() == "search":
		return fmt.Errorf("%w; put a query with -word in quotes, as in `furrow search 'wheat -rye'`", err)
	case unknown.GetSpecifiedName() == "crawl" && cmd.ValidArgsFunction != nil:
		return fmt.Errorf("%w; give the crawl as an argument, as in `%s NAME`", err, cmd.CommandPath())
	case cmd.Flags().Lookup(unknown.GetSpecifiedName()+"s") != nil:
		return fmt.Errorf("%w; did you mean --%ss?", err, unknown.GetSpecifiedName())
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// expected words an error of strconv, which pflag passes on as it is.
func expected(err *strconv.NumError) string {
	switch {
	case errors.Is(err, strconv.ErrRange):
		return "expected a smaller number"
	case err.Func == "ParseBool":
		return "expected true or false"
	case err.Func == "ParseFloat":
		return "expected a number such as 0.5"
	case err.Func == "ParseUint":
		return "expected a whole number, 0 or more"
	default:
		return "expected a whole number"
	}
}

// NoArguments refuses any, and suggests what was meant instead.
func NoArguments(instead string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		meant := instead
		hasWords := slices.ContainsFunc([]string{"keywords", "about", "match"}, cmd.Flags().Changed)
		switch {
		case hasWords && !strings.ContainsAny(args[0], "./"):
			meant = `to put several words in quotes, as in "solar power"`
		case cmd.Flag("about") != nil && strings.Contains(args[0], " "):
			meant = "--about SENTENCE or --keywords WORDS"
		}
		return fmt.Errorf("`%s` takes no argument such as %q: did you mean %s?", cmd.CommandPath(), args[0], meant)
	}
}

// OneArgument says what it must be.
func OneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("`%s` takes one argument: %s", cmd.CommandPath(), what)
		}
		return nil
	}
}

// ErrInterrupted ends a command that has already said what it had to.
var ErrInterrupted = errors.New("interrupted")
