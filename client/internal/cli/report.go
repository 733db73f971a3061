package cli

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
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// addOutput is addDestination for a file that can be made again, and so is replaced without asking.
func addOutput(cmd *cobra.Command) *destination {
	to := &destination{force: true}
	cmd.Flags().StringVarP(&to.path, "output", "o", "", "the `file` to write (default: standard output)")
	return to
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report -o FILE.html",
		Short:   "Write one self-contained page on what was found and what it cost",
		Example: "  furrow report -o report.html\n  furrow report --crawl agrarian -o words.svg",
		Args:    noArguments("-o FILE or --crawl NAME"),
	}
	request, to := &furrowv1.RenderReportRequest{}, addOutput(cmd)
	a.addCrawlFlag(cmd, &request.Crawl, "only this crawl")
	cloud := cmd.Flags().Bool("word-cloud", false,
		"write the word cloud alone, as SVG; a file that ends in .svg implies it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := a.checkDestination(to); err != nil || to.path == "" && isTerminal(os.Stdout) {
			return cmp.Or(err, errors.New("say where the report goes, as -o report.html"))
		}
		if *cloud || strings.EqualFold(filepath.Ext(to.path), ".svg") {
			request.Kind = furrowv1.ReportKind_REPORT_KIND_WORD_CLOUD
		}
		ending := strings.ToLower(filepath.Ext(to.path))
		if otherFormat.MatchString(ending) && !strings.HasPrefix(ending, ".htm") {
			a.say("warning: a report is HTML, or SVG for the word cloud, and never %s", ending)
		}
		return a.withClient(needStored, func(c *client.Client) error {
			report, err := c.RenderReport(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.save(to, func(out io.Writer) error {
				_, err := io.WriteString(out, report.GetContent())
				return err
			})
		})
	}
	return cmd
}

func (a *app) exportCommand() *cobra.Command {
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
	filter, to := a.addFilterFlags(cmd), addOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		what := append(args, "articles")[0]
		if len(args) > 1 || !slices.Contains(cmd.ValidArgs, what) {
			return errors.New("`furrow export` takes one of articles, scores, usage and links, and its file as -o FILE")
		}
		isFiltered := !proto.Equal(filter, &furrowv1.ArticleFilter{Crawl: filter.GetCrawl()})
		if (what == "usage" || what == "links") && isFiltered {
			return fmt.Errorf("only --crawl narrows %s: leave out the other filters", what)
		}
		if err := a.checkDestination(to); err != nil {
			return err
		}
		format := a.exportFormat(what, to.path)
		if format == output.Parquet && to.path == "" && isTerminal(os.Stdout) {
			return errors.New("say where the export goes, as -o FILE.parquet")
		}
		if err := a.checkEnding(to.path, format); err != nil {
			return err
		}
		return a.withClient(needStored, func(c *client.Client) error {
			return a.save(to, func(out io.Writer) error {
				return export(cmd.Context(), c, what, filter, out, format)
			})
		})
	}
	return cmd
}

func (a *app) exportFormat(what, path string) output.Format {
	switch ending := output.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); {
	case a.format != "":
		return output.Format(a.format)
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
func (a *app) checkEnding(path string, format output.Format) error {
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case a.format != "" || ending == "" || ending == "."+string(format) ||
		ending == ".ndjson" && format == output.JSONL:
	case otherFormat.MatchString(ending):
		const advice = "end the name in .csv, .json, .jsonl or .parquet, or give --format"
		return fmt.Errorf("--output: this export does not write %s: %s", ending, advice)
	default:
		a.say("warning: %s names no format, so writing %s: choose with --format", ending, format)
	}
	return nil
}

func export(
	ctx context.Context, c *client.Client, what string, filter *furrowv1.ArticleFilter,
	out io.Writer, format output.Format,
) (err error) {
	names := []string{filter.GetCrawl()}
	if filter.GetCrawl() == "" {
		names, err = crawlNames(ctx, c)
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
			replies := received(c.ListUsage(ctx, &furrowv1.ListUsageRequest{Crawl: name}))
			err = writeEach(w, replies, (*furrowv1.ListUsageResponse).GetRecords)
		} else if err == nil && what == "links" {
			replies := received(c.ListLinks(ctx, &furrowv1.ListLinksRequest{Crawl: name}))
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
