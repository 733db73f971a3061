package topiccmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// comparison is the same crawl under several strategies.
type comparison struct {
	settings   *furrowv1.CrawlSettings
	name       string
	strategies []string
	// relevant is empty if the classifier is to judge.
	relevant []string
}

func compareCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare --max-pages N",
		Short: "Run several strategies on one budget, and tabulate what each finds",
		Long: "Run several strategies on one budget, one after another, and tabulate what each finds. " +
			"Each makes its own\n" +
			"requests. Hits are the pages listed by --relevant, " +
			"or else those that the topic accepts as you gave it.\n\n" +
			"Nothing is kept, unless you give --db or --server: the crawls then stay there as NAME-STRATEGY.",
		Example: `  furrow compare --keywords "solar power" --seed example.com --max-pages 200
  furrow compare --strategies focused,opic,bfs --max-pages 500 --relevant relevant.txt`,
		Args: command.NoArguments("--strategies NAME,NAME"),
	}
	plan := &comparison{}
	cmd.Flags().StringSliceVar(&plan.strategies, "strategies", nil,
		"`names`, separated by commas, or all; as for furrow crawl --strategy (default focused,best-first,bfs)")
	flags.CompleteWith(cmd, "strategies", append(flags.Strategies(), "all")...)
	relevant := addRelevantFlag(cmd)
	cmd.Flags().StringVar(&plan.name, "name", "compare", "what the crawls' names start with")
	settings := flags.AddSettings(cmd)
	plan.settings = settings.CrawlSettings
	for _, unusable := range []string{"strategy", "watch", "min-revisit", "max-revisit", "revisit"} {
		cmd.Flags().Lookup(unusable).Hidden = true
	}
	operator := env.Operator(cmd, "extractor", "classifier", "scorer").WithNetwork()
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch s := operator.NamePlugins(plan.settings); {
		case s.Strategy != nil:
			return errors.New("name all of the strategies at once, as in --strategies focused,bfs")
		case s.GetWatch():
			return errors.New("strategies are compared on one run each: leave out --watch")
		case s.GetMaxPages() == 0 && s.GetMaxTime().AsDuration() == 0:
			return errors.New("give the budget that each strategy gets, as --max-pages or --max-time")
		}
		plan.strategies = chosenStrategies(plan.strategies)
		needs := connect.Plugins
		if cmd.Flags().Changed("db") {
			needs = connect.Crawling
		}
		return operator.Connect(needs, func(c *client.Client) (err error) {
			plan.relevant, err = relevant.read(cmd.Context(), c, env.Say)
			if err = cmp.Or(err, settings.ReadLists(cmd.Context(), c, env.Say)); err != nil {
				return err
			}
			return compare(cmd.Context(), env, c, plan)
		})
	}
	return cmd
}

func chosenStrategies(given []string) (chosen []string) {
	for _, name := range given {
		names := strings.Fields(name)
		if slices.Contains(names, "all") {
			names = flags.Strategies()
		}
		for _, name := range names {
			if !slices.Contains(chosen, name) {
				chosen = append(chosen, name)
			}
		}
	}
	if len(chosen) == 0 {
		return []string{"focused", "best-first", "bfs"}
	}
	return chosen
}

// check finds the mistakes that would otherwise show only after some strategies have spent their budgets.
func (p *comparison) check(ctx context.Context, c *client.Client, ownScorer bool) error {
	taken, err := calls.CrawlNames(ctx, c)
	for _, strategy := range p.strategies {
		switch name := p.name + "-" + strategy; {
		case !ownScorer && !slices.Contains(flags.Strategies(), strategy):
			return fmt.Errorf("--strategies: %q is not one of %s", strategy, strings.Join(flags.Strategies(), ", "))
		case slices.Contains(taken, name):
			const problem = "the crawl %s exists, and would have a head start: give another --name, or delete it"
			return fmt.Errorf(problem, name)
		}
	}
	return err
}

// compare writes the rows that it has even if a later strategy fails or is interrupted.
func compare(ctx context.Context, env *command.Env, c *client.Client, plan *comparison) (err error) {
	if err := plan.check(ctx, c, plan.settings.Scorer != nil || env.Server != ""); err != nil {
		return err
	}
	var rows [][]output.Figure
	defer func() {
		if len(rows) > 0 {
			err = cmp.Or(err, output.WriteTable(env.Stdout, env.OutputFormat(), rows...))
		}
	}()
	for i, strategy := range plan.strategies {
		settings := proto.CloneOf(plan.settings)
		settings.Name, settings.Strategy = plan.name+"-"+strategy, &strategy
		crawl, err := calls.RunToEnd(ctx, env.Console, c, settings, i == 0)
		if err != nil {
			return err
		}
		if crawl.GetState() != furrowv1.CrawlState_CRAWL_STATE_FINISHED {
			return errors.New(output.Outcome(crawl))
		}
		env.Say("%s", output.Outcome(crawl))
		row, err := plan.measure(ctx, c, crawl)
		if err != nil {
			return err
		}
		rows = append(rows, append([]output.Figure{{Name: "strategy", Value: strategy}}, row...))
	}
	return nil
}

func (p *comparison) measure(ctx context.Context, c *client.Client, crawl *furrowv1.Crawl) ([]output.Figure, error) {
	judge := p.byTopic
	if len(p.relevant) > 0 {
		judge = func(ctx context.Context, c *client.Client, name string) (evaluation, error) {
			return evaluate(ctx, c, name, p.relevant)
		}
	}
	e, err := judge(ctx, c, crawl.GetName())
	pages := int(crawl.GetProgress().GetPages())
	row := []output.Figure{
		{Name: "pages", Value: pages},
		{Name: "hits", Value: e.fetched},
		{Name: "harvest_rate", Value: share(e.fetched, pages)},
		{Name: "sites", Value: e.sites},
		{Name: "seconds", Value: crawl.GetProgress().GetElapsed().AsDuration().Seconds()},
	}
	if len(p.relevant) > 0 {
		row = append(row,
			output.Figure{Name: "precision", Value: e.precision()},
			output.Figure{Name: "recall", Value: e.recall()})
	}
	return row, err
}

// byTopic counts the hits and their sites. A strategy gets no credit for what the topic has learnt in its crawl.
func (p *comparison) byTopic(ctx context.Context, c *client.Client, crawl string) (e evaluation, _ error) {
	sites, s := map[string]bool{}, p.settings
	for article, err := range c.Articles(ctx, &furrowv1.ArticleFilter{Crawl: crawl}) {
		if err != nil {
			return e, err
		}
		if article.GetTopicRevision() > 0 {
			reply, err := c.Classify(ctx, &furrowv1.ClassifyRequest{
				Headline: article.GetHeadline(), Text: article.GetText(), Language: article.GetLanguage(),
				Url: article.GetUrl(), Summary: article.GetSummary(),
				Authors: article.GetAuthors(), Section: article.GetSection(), Tags: article.GetTags(),
				Topic:      s.GetTopic(),
				TopicFile:  s.GetTopicFile(),
				Keywords:   s.GetKeywords(),
				About:      s.GetAbout(),
				Classifier: s.GetClassifier(),
			})
			if err != nil {
				return e, err
			}
			if !reply.GetVerdict().GetRelevant() {
				continue
			}
		}
		e.fetched, sites[article.GetSite()] = e.fetched+1, true
	}
	e.sites = len(sites)
	return e, nil
}
