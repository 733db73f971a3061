package cli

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

func (a *app) compareCommand() *cobra.Command {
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
		Args: noArguments("--strategies NAME,NAME"),
	}
	plan := &comparison{}
	cmd.Flags().StringSliceVar(&plan.strategies, "strategies", nil,
		"`names`, separated by commas, or all: "+strings.Join(strategies(), ", ")+" (default focused,best-first,bfs)")
	completeWith(cmd, "strategies", append(strategies(), "all")...)
	relevant := addRelevantFlag(cmd)
	cmd.Flags().StringVar(&plan.name, "name", "compare", "what the crawls' names start with")
	settings := addSettingsFlags(cmd)
	plan.settings = settings.CrawlSettings
	cmd.Flags().Lookup("strategy").Hidden = true
	a.operator.addNetwork(cmd)
	a.operator.addPlugins(cmd, "extractor", "classifier", "scorer")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch s := a.withPlugins(plan.settings); {
		case s.Strategy != nil:
			return errors.New("name all of the strategies at once, as in --strategies focused,bfs")
		case s.GetWatch():
			return errors.New("strategies are compared on one run each: leave out --watch")
		case s.GetMaxPages() == 0 && s.GetMaxTime().AsDuration() == 0:
			return errors.New("give the budget that each strategy gets, as --max-pages or --max-time")
		}
		plan.strategies = chosenStrategies(plan.strategies)
		needs := needPlugins
		if cmd.Flags().Changed("db") {
			needs = needCrawling
		}
		return a.withClient(needs, func(c *client.Client) (err error) {
			plan.relevant, err = relevant.read(cmd.Context(), c, a.say)
			if err = cmp.Or(err, settings.readLists(cmd.Context(), c, a.say)); err != nil {
				return err
			}
			return a.compare(cmd.Context(), c, plan)
		})
	}
	return cmd
}

func chosenStrategies(given []string) (chosen []string) {
	for _, name := range given {
		names := strings.Fields(name)
		if slices.Contains(names, "all") {
			names = strategies()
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
	taken, err := crawlNames(ctx, c)
	for _, strategy := range p.strategies {
		switch name := p.name + "-" + strategy; {
		case !ownScorer && !slices.Contains(strategies(), strategy):
			return fmt.Errorf("--strategies: %q is not one of %s", strategy, strings.Join(strategies(), ", "))
		case slices.Contains(taken, name):
			const problem = "the crawl %s exists, and would have a head start: give another --name, or delete it"
			return fmt.Errorf(problem, name)
		}
	}
	return err
}

// compare writes the rows that it has even if a later strategy fails or is interrupted.
func (a *app) compare(ctx context.Context, c *client.Client, plan *comparison) (err error) {
	if err := plan.check(ctx, c, a.pluginName("scorer") != nil || a.server != ""); err != nil {
		return err
	}
	var rows [][]output.Figure
	defer func() {
		if len(rows) > 0 {
			err = cmp.Or(err, output.WriteTable(a.stdout, a.outputFormat(), rows...))
		}
	}()
	for i, strategy := range plan.strategies {
		settings := proto.CloneOf(plan.settings)
		settings.Name, settings.Strategy = plan.name+"-"+strategy, &strategy
		crawl, err := a.runToEnd(ctx, c, settings, i == 0)
		if err != nil {
			return err
		}
		if crawl.GetState() != furrowv1.CrawlState_CRAWL_STATE_FINISHED {
			return errors.New(output.Outcome(crawl))
		}
		a.say("%s", output.Outcome(crawl))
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
