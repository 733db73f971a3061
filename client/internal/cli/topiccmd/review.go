package topiccmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// marksPerRound is how many are taken before the topic is fitted again, so that the next questions build on them.
const marksPerRound = 5

// roundWait is enough for that fit. The next questions need not wait for the whole archive to be judged again.
const roundWait = 3 * time.Second

const defaultReviewLimit = 20

func reviewCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Go through the articles whose marks would teach the topic most",
		Long: "Go through the stored articles whose marks would teach the topic most, rejected ones too. " +
			"On a terminal it\n" +
			"shows one at a time and takes a key. Otherwise, or with --format, it lists them for `furrow mark`.",
		Example: "  furrow review\n  furrow review --crawl wine --limit 5 --format jsonl",
		Args:    command.NoArguments("--crawl NAME"),
	}
	limit := cmd.Flags().Int32("limit", defaultReviewLimit, "go through at most `N`, up to 1000")
	operator := env.Operator(cmd).ForMarks()
	return env.OnFlaggedCrawl(cmd, operator, func(ctx context.Context, c *client.Client, name string) error {
		if env.Format == "" && console.IsTerminal(os.Stdin) && console.IsTerminal(os.Stdout) {
			session := &reviewSession{Console: env.Console, service: c, crawl: name, readKey: readKey}
			if err := session.run(ctx, int(*limit)); err != nil || !session.judging || env.Server != "" {
				return err
			}
			return markWithProgress(ctx, env.Console, c, &furrowv1.MarkArticlesRequest{Crawl: name})
		}
		reply, err := c.ReviewArticles(ctx, &furrowv1.ReviewArticlesRequest{Crawl: name, Limit: *limit})
		return console.ShowAll(env.Console, reply.GetItems(), err)
	})
}

// reviewSession asks a person about one article after another.
type reviewSession struct {
	*console.Console
	service furrowv1.CrawlerServiceClient
	crawl   string
	readKey func() (byte, error)
	// skipped holds the ids that are not to be shown again.
	skipped []string
	// judging is true if the latest round has left the archive being judged again.
	judging bool
}

func (s *reviewSession) run(ctx context.Context, limit int) error {
	for left := cmp.Or(limit, defaultReviewLimit); left > 0; {
		wanted := min(left, marksPerRound)
		request := &furrowv1.ReviewArticlesRequest{Crawl: s.crawl, Limit: int32(wanted + len(s.skipped))}
		reply, err := s.service.ReviewArticles(ctx, request)
		if err != nil {
			return err
		}
		items := slices.DeleteFunc(reply.GetItems(), func(item *furrowv1.ReviewItem) bool {
			return slices.Contains(s.skipped, item.GetId())
		})
		if len(items) == 0 {
			s.Say("No article is left to review.")
			return nil
		}
		items = items[:min(len(items), wanted)]
		marks, quit, err := s.ask(items)
		if err := errors.Join(err, s.save(ctx, marks)); err != nil || quit {
			return err
		}
		left -= len(items)
	}
	return nil
}

func (s *reviewSession) ask(items []*furrowv1.ReviewItem) (marks *furrowv1.MarkArticlesRequest, quit bool, _ error) {
	marks = &furrowv1.MarkArticlesRequest{Crawl: s.crawl, MaxWait: durationpb.New(roundWait)}
	for _, item := range items {
		w := output.NewWriter(s.Stdout, output.Text, item)
		if err := errors.Join(w.Write(item), w.Close()); err != nil {
			return marks, true, err
		}
		key, err := s.answer()
		switch key {
		case 'y':
			marks.Relevant = append(marks.Relevant, item.GetId())
		case 'n':
			marks.Irrelevant = append(marks.Irrelevant, item.GetId())
		case 's':
			s.skipped = append(s.skipped, item.GetId())
		default:
			return marks, true, err
		}
	}
	return marks, false, nil
}

// answer waits for y, n, s or q. Ctrl-C, Ctrl-D and the end of the input are q.
func (s *reviewSession) answer() (byte, error) {
	const ctrlC, ctrlD, lowerCase = 3, 4, 0x20
	_, _ = fmt.Fprint(s.Stdout, "On topic? [y]es, [n]o, [s]kip, [q]uit: ")
	for {
		key, err := s.readKey()
		if key == ctrlC || key == ctrlD || errors.Is(err, io.EOF) {
			key, err = 'q', nil
		}
		if err != nil {
			return 'q', fmt.Errorf("read a key: %w", err)
		}
		key |= lowerCase
		if strings.IndexByte("ynsq", key) >= 0 {
			_, _ = fmt.Fprintf(s.Stdout, "%c\n\n", key)
			return key, nil
		}
	}
}

func (s *reviewSession) save(ctx context.Context, marks *furrowv1.MarkArticlesRequest) error {
	if len(marks.GetRelevant())+len(marks.GetIrrelevant()) == 0 {
		return nil
	}
	reply, err := s.service.MarkArticles(ctx, marks)
	s.judging = reply.GetJudging()
	return s.Show(reply, err)
}

// readKey takes one key from the terminal, without waiting for Enter.
func readKey() (byte, error) {
	input := int(os.Stdin.Fd())
	before, err := term.MakeRaw(input)
	if err != nil {
		return 0, err
	}
	defer func() { _ = term.Restore(input, before) }()
	var key [1]byte
	_, err = os.Stdin.Read(key[:])
	return key[0], err
}
