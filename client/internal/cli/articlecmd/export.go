package articlecmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func exportCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [articles|scores|usage|links]",
		Short: "Write the articles, their scores, the cost of each request, or the link graph",
		Long: "Write the articles (the default), their scores, the cost of each request, or the link graph.\n" +
			"Without --format, the file's ending chooses json, jsonl, csv or parquet. " +
			"Failing that it is jsonl, and csv for links.",
		Example: "  furrow export -o articles.json --since 30d\n" +
			"  furrow export usage -o usage.csv\n" +
			"  furrow export links > links.csv",
		ValidArgs: []string{"articles", "scores", "usage", "links"},
	}
	filter, to := env.AddFilterFlags(cmd), console.AddOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		what := append(args, "articles")[0]
		if len(args) > 1 || !slices.Contains(cmd.ValidArgs, what) {
			return errors.New("`furrow export` takes one of articles, scores, usage and links, and its file as -o FILE")
		}
		isFiltered := !proto.Equal(filter, &furrowv1.ArticleFilter{Crawl: filter.GetCrawl()})
		if (what == "usage" || what == "links") && isFiltered {
			return fmt.Errorf("only --crawl narrows %s: leave out the other filters", what)
		}
		if err := to.Check(env.DB); err != nil {
			return err
		}
		format := exportFormat(env.Console, what, to.Path)
		if format == output.Parquet && to.Path == "" && console.IsTerminal(os.Stdout) {
			return errors.New("say where the export goes, as -o FILE.parquet")
		}
		if err := checkEnding(env.Console, to.Path, format); err != nil {
			return err
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			return env.Save(to, func(out io.Writer) error {
				return export(cmd.Context(), c, what, filter, out, format)
			})
		})
	}
	return cmd
}

func exportFormat(out *console.Console, what, path string) output.Format {
	switch ending := output.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); {
	case out.Format != "":
		return out.Format
	case ending == output.JSON || ending == output.JSONL || ending == output.CSV || ending == output.Parquet:
		return ending
	case what == "links":
		return output.CSV
	default:
		return output.JSONL
	}
}

var otherFormat = regexp.MustCompile(
	`^\.(?:xlsx?|ods|numbers|tsv|xml|html?|pdf|docx?|md|ya?ml|db|sqlite3?|sql|gz|bz2|xz|zst|zip)$`)

// checkEnding refuses a name that promises another format, and says what a file with an unknown ending gets.
func checkEnding(out *console.Console, path string, format output.Format) error {
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case out.Format != "" || ending == "" || ending == "."+string(format) ||
		ending == ".ndjson" && format == output.JSONL:
	case otherFormat.MatchString(ending):
		const advice = "end the name in .csv, .json, .jsonl or .parquet, or give --format"
		return fmt.Errorf("--output: this export does not write %s: %s", ending, advice)
	default:
		out.Say("warning: %s names no format, so writing %s: choose with --format", ending, format)
	}
	return nil
}

func export(
	ctx context.Context, c *client.Client, what string, filter *furrowv1.ArticleFilter,
	out io.Writer, format output.Format,
) (err error) {
	names := []string{filter.GetCrawl()}
	if filter.GetCrawl() == "" {
		names, err = calls.CrawlNames(ctx, c)
		if err != nil {
			return err
		}
	}
	buffered := bufio.NewWriter(out)
	w := newRowWriter(buffered, format, map[string]proto.Message{
		"articles": &furrowv1.Article{},
		"scores":   &furrowv1.ArticleScore{},
		"usage":    &furrowv1.Usage{},
		"links":    &furrowv1.Edge{},
	}[what])
	switch what {
	case "articles":
		itself := func(a *furrowv1.Article) []*furrowv1.Article { return []*furrowv1.Article{a} }
		err = writeEach(w, c.Articles(ctx, filter), itself)
	case "scores":
		err = writeEach(w, c.Articles(ctx, filter), scoreOf)
	}
	for _, name := range names {
		if err == nil && what == "usage" {
			replies := calls.Received(c.ListUsage(ctx, &furrowv1.ListUsageRequest{Crawl: name}))
			err = writeEach(w, replies, (*furrowv1.ListUsageResponse).GetRecords)
		} else if err == nil && what == "links" {
			replies := calls.Received(c.ListLinks(ctx, &furrowv1.ListLinksRequest{Crawl: name}))
			err = writeEach(w, replies, (*furrowv1.ListLinksResponse).GetEdges)
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(w.Close(), buffered.Flush())
}

// rowWriter writes the rows of an export.
type rowWriter interface {
	Write(proto.Message) error
	Close() error
}

func newRowWriter(out io.Writer, format output.Format, example proto.Message) rowWriter {
	if format == output.Parquet {
		return output.NewParquetWriter(out, example)
	}
	return output.NewWriter(out, format, example)
}

func writeEach[Reply any, Row proto.Message](
	w rowWriter, replies iter.Seq2[Reply, error], rowsOf func(Reply) []Row,
) error {
	for reply, err := range replies {
		for _, row := range rowsOf(reply) {
			if err == nil {
				err = w.Write(row)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func scoreOf(a *furrowv1.Article) []*furrowv1.ArticleScore {
	return []*furrowv1.ArticleScore{{
		Id:             a.GetId(),
		Crawl:          a.GetCrawl(),
		Url:            a.GetUrl(),
		Headline:       a.GetHeadline(),
		Relevance:      a.GetRelevance(),
		Score:          a.GetScore(),
		ScoreBreakdown: a.GetScoreBreakdown(),
		ScoredAt:       a.GetScoredAt(),
	}}
}
