package topiccmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/batch"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func evalCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval [NAME] --relevant FILE",
		Short: "Measure a crawl against a list of relevant URLs",
		Long: "Measure a crawl against a list of relevant URLs.\n\n" +
			"Precision is the share of delivered articles that are listed, recall the share of the list that was\n" +
			"delivered, and harvest rate the share of requests that fetched a listed page other than a duplicate.",
		Example: "  furrow eval --relevant relevant.txt\n" +
			"  furrow eval solar --relevant labels.csv --format csv",
	}
	relevant := addRelevantFlag(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if len(relevant.urls)+len(relevant.lists.Files) == 0 {
			return errors.New("give the list to measure against, as --relevant FILE")
		}
		return nil
	}
	return env.OnCrawl(cmd, env, func(ctx context.Context, c *client.Client, name string) error {
		reply, err := c.GetCrawl(ctx, &furrowv1.GetCrawlRequest{Name: name})
		if err != nil {
			return err
		}
		urls, err := relevant.read(ctx, c, env.Say)
		if err != nil {
			return err
		}
		e, err := evaluate(ctx, c, name, urls)
		if err != nil {
			return err
		}
		if e.met == 0 {
			env.Say("warning: the crawl met none of the listed URLs: " +
				"check that they are written as it has them, with http or https and www")
		}
		pages := int(reply.GetCrawl().GetProgress().GetPages())
		return output.WriteTable(env.Stdout, env.OutputFormat(), []output.Figure{
			{Name: "crawl", Value: name},
			{Name: "pages", Value: pages},
			{Name: "articles", Value: e.articles},
			{Name: "relevant", Value: e.listed},
			{Name: "fetched", Value: e.fetched},
			{Name: "delivered", Value: e.delivered},
			{Name: "precision", Value: e.precision()},
			{Name: "recall", Value: e.recall()},
			{Name: "harvest_rate", Value: share(e.fetched, pages)},
		})
	})
}

// relevantFlag holds the URLs of JSON Lines, and the other files.
type relevantFlag struct {
	urls  []string
	lists flags.SiteLists
}

func (f *relevantFlag) read(ctx context.Context, c *client.Client, say func(string, ...any)) ([]string, error) {
	listed, err := f.lists.Read(ctx, c, say)
	return append(f.urls, listed.GetSites()...), err
}

func addRelevantFlag(cmd *cobra.Command) *relevantFlag {
	f := &relevantFlag{}
	cmd.Flags().Func("relevant", "`file` of the relevant URLs, as text, CSV or JSON Lines", func(path string) error {
		if !batch.IsJSONLines(path) || path == "-" {
			return f.lists.Add(path)
		}
		records, err := examplesInLines(path)
		for _, record := range records {
			f.urls = append(f.urls, record.URL)
			if record.URL == "" {
				return fmt.Errorf(`%s has no "url"`, record.where)
			}
		}
		return err
	})
	return f
}

// evaluation is a crawl held against a list. URLs that lead to the same page count once.
type evaluation struct {
	// These count listed pages. A duplicate is not among the fetched, and is delivered if its original was.
	listed, met, fetched, delivered int
	// articles counts all that the crawl delivered, and right those that are listed or have a listed copy.
	articles, right int
	// sites counts those of the right ones.
	sites int
}

func (e evaluation) precision() float64 { return share(e.right, e.articles) }
func (e evaluation) recall() float64    { return share(e.delivered, e.listed) }

func share(part, whole int) float64 {
	return float64(part) / float64(max(whole, 1))
}

func evaluate(ctx context.Context, c *client.Client, crawl string, relevant []string) (e evaluation, _ error) {
	originalOf, siteOf := map[string]string{}, map[string]string{}
	for article, err := range c.Articles(ctx, &furrowv1.ArticleFilter{Crawl: crawl, IncludeDuplicates: true}) {
		if err != nil {
			return e, err
		}
		originalOf[article.GetId()] = cmp.Or(article.GetDuplicateOf(), article.GetId())
		if article.GetDuplicateOf() == "" {
			siteOf[article.GetId()] = article.GetSite()
		}
	}
	listed, right, sites := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, url := range relevant {
		outcome, err := calls.ExplainFinal(ctx, c, crawl, url)
		if status.Code(err) == codes.InvalidArgument {
			return e, fmt.Errorf("--relevant: %s", status.Convert(err).Message())
		} else if err != nil {
			return e, err
		}
		if listed[outcome.GetUrl()] {
			continue
		}
		listed[outcome.GetUrl()] = true
		if len(outcome.GetPath()) > 0 {
			e.met++
		}
		switch outcome.GetReason() {
		case furrowv1.Reason_REASON_DELIVERED, furrowv1.Reason_REASON_OFF_TOPIC,
			furrowv1.Reason_REASON_NOT_ARTICLE, furrowv1.Reason_REASON_NOINDEX:
			e.fetched++
		}
		if original := originalOf[outcome.GetArticleId()]; siteOf[original] != "" {
			right[original], sites[siteOf[original]] = true, true
			e.delivered++
		}
	}
	e.listed, e.articles, e.right, e.sites = len(listed), len(siteOf), len(right), len(sites)
	return e, nil
}
