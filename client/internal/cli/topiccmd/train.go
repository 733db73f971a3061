package topiccmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/batch"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/cli/flags"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// maxExampleBytes is how much of an example's text is sent. What a text is about shows long before that.
const maxExampleBytes = 20_000

const (
	// rareShare is a share of on-topic articles that is usual on a general news site.
	rareShare = 0.1
	// enoughExamples of each kind give figures that are good to about a tenth.
	enoughExamples = 100
)

func topicTrainCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train --good EXAMPLES --bad EXAMPLES",
		Short: "Fit a topic to your own good and bad examples",
		Long: "Fit a topic to your own good and bad examples, " +
			"and report its cross-validated precision and recall.\n\n" +
			"EXAMPLES is a URL, a list of URLs, an HTML or text file, a folder of such files, or JSON Lines of\n" +
			`{"headline", "text"}, {"html"} or {"url"}. ` +
			"Give at least three of each kind; some dozens work much better.",
		Example: `  furrow topic train --good liked.txt --bad disliked.txt -o mine.yaml
  furrow topic train --topic wine.yaml --good good/ --bad bad.jsonl -o wine.yaml --force`,
		Args: command.NoArguments("a folder, or --good or --bad before each file"),
	}
	settings, set := &furrowv1.CrawlSettings{}, cmd.Flags()
	good := set.StringArray("good", nil, "`examples` that are on topic; may be repeated")
	bad := set.StringArray("bad", nil, "`examples` that are not; may be repeated")
	flags.AddTopic(cmd, settings)
	set.Lookup("topic").Usage = "the topic to correct: agrarian or a topic file (default: a new one)"
	to := console.AddDestination(cmd)
	fetching := &furrowv1.CrawlSettings{}
	set.Func("delay", "`duration` between requests to one host (default 1s)", flags.IntoDuration(&fetching.Delay))
	set.Func("timeout", "longest `duration` of a request (default 30s)", flags.IntoDuration(&fetching.Timeout))
	set.Func("user-agent", "`text` of the User-Agent header", flags.IntoText(&fetching.UserAgent))
	operator := env.Operator(cmd, "extractor", "classifier").WithNetwork()
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*good) == 0 || len(*bad) == 0 {
			return errors.New("give examples of both kinds, as --good and --bad")
		}
		goodOnes, goodErr := readExamples(*good, true)
		badOnes, badErr := readExamples(*bad, false)
		if err := cmp.Or(to.Check(env.DB), goodErr, badErr); err != nil {
			return err
		}
		return operator.Connect(connect.Plugins, func(c *client.Client) error {
			fetching.Extractor = new(operator.Plugin("extractor"))
			examples, err := withListedURLs(cmd.Context(), c, slices.Concat(goodOnes, badOnes))
			if err != nil {
				return err
			}
			if err := completeExamples(cmd.Context(), env, c, examples, fetching); err != nil {
				return err
			}
			return train(cmd.Context(), env, c, operator.NamePlugins(settings), examples, to)
		})
	}
	return cmd
}

func train(
	ctx context.Context, env *command.Env, c *client.Client,
	topic *furrowv1.CrawlSettings, examples []*example, to *console.Destination,
) error {
	request := &furrowv1.TrainTopicRequest{
		Topic:      topic.GetTopic(),
		TopicFile:  topic.GetTopicFile(),
		Keywords:   topic.GetKeywords(),
		Classifier: topic.GetClassifier(),
	}
	// A text given twice would be tested on itself, and flatter the figures.
	first := map[string]*example{}
	for _, e := range examples {
		doc := &furrowv1.Document{Headline: e.Headline, Language: e.Language,
			Text: strings.ToValidUTF8(e.Text[:min(len(e.Text), maxExampleBytes)], "")}
		key := strings.Join(strings.Fields(doc.GetHeadline()+" "+doc.GetText()), " ")
		switch earlier := first[key]; {
		case key == "":
			env.Say("warning: %s is left out: %s", e.where, cmp.Or(e.problem, "it has no text"))
		case earlier != nil && earlier.good != e.good:
			const problem = "%s is a good example and %s a bad one, but their text is the same: take one out"
			return fmt.Errorf(problem, earlier.where, e.where)
		case earlier != nil:
			env.Say("warning: %s is left out: it repeats %s", e.where, earlier.where)
		case e.good:
			first[key], request.Good = e, append(request.Good, doc)
		default:
			first[key], request.Bad = e, append(request.Bad, doc)
		}
	}
	reply, err := c.TrainTopic(ctx, request)
	if err != nil {
		return err
	}
	training, good, bad := reply.GetTraining(), len(request.GetGood()), len(request.GetBad())
	if err := saveTopic(env.Console, to, training.GetTopicFile()); err != nil {
		return err
	}
	share, whenRare := float64(good)/float64(good+bad), precisionAt(rareShare, training, good, bad)
	env.Say("Precision %.3f and recall %.3f, by %d-fold cross-validation on %d good and %d bad examples.",
		training.GetPrecision(), training.GetRecall(), training.GetFolds(), good, bad)
	env.Say("That holds for articles like those, of which %.0f%% are on topic. "+
		"At %.0f%%, precision would be near %.2f.",
		100*share, 100*rareShare, whenRare)
	if few := min(good, bad); few < enoughExamples {
		env.Say("With so few, either figure may be off by %.2f.", 1/math.Sqrt(float64(few+1)))
	}
	if topic.GetTopic()+topic.GetTopicFile() != "" || len(topic.GetKeywords()) > 0 {
		env.Say("If the examples are the topic's mistakes, it does better on other articles. " +
			"`furrow reclassify --dry-run --topic FILE` shows what would change in a crawl.")
	}
	if to.Path == "" {
		return nil
	}
	return output.WriteTable(env.Stdout, env.OutputFormat(), []output.Figure{
		{Name: "good", Value: good}, {Name: "bad", Value: bad}, {Name: "folds", Value: training.GetFolds()},
		{Name: "precision", Value: training.GetPrecision()}, {Name: "recall", Value: training.GetRecall()},
		{Name: "share_on_topic", Value: share}, {Name: "precision_at_10_percent", Value: whenRare},
	})
}

// precisionAt carries a precision over to another share of on-topic articles.
// It adds half a mistake, since a few bad examples without any do not show that there are none.
func precisionAt(share float64, training *furrowv1.Training, good, bad int) float64 {
	precision, recall := training.GetPrecision(), training.GetRecall()
	if precision == 0 {
		return 0
	}
	mistakes := recall * float64(good) * (1/precision - 1)
	falseRate := (mistakes + 0.5) / float64(bad+1)
	return share * recall / (share*recall + (1-share)*falseRate)
}

// completeExamples gets the text of those that are only HTML or a URL.
func completeExamples(
	ctx context.Context, env *command.Env, c *client.Client, examples []*example, fetching *furrowv1.CrawlSettings,
) error {
	var remote []*example
	for _, e := range examples {
		request := &furrowv1.ExtractRequest{
			Document:  &furrowv1.ExtractRequest_Content{Content: e.content},
			Extractor: fetching.GetExtractor(),
		}
		if e.HTML != "" {
			request.Document = &furrowv1.ExtractRequest_Html{Html: e.HTML}
		}
		switch {
		case e.Text != "":
		case e.HTML != "" || e.content != nil:
			reply, err := c.Extract(ctx, request)
			if err != nil && !batch.IsAboutOneInput(err) {
				return err
			} else if err != nil {
				e.problem = status.Convert(err).Message()
			}
			e.Headline, e.Text = cmp.Or(e.Headline, reply.GetPage().GetHeadline()), reply.GetPage().GetText()
			e.Language = reply.GetPage().GetLanguage()
		case e.URL != "":
			remote = append(remote, e)
		}
	}
	if len(remote) == 0 {
		return nil
	}
	return fetchExamples(ctx, env, c, remote, fetching)
}

// fetchExamples runs a crawl of those URLs alone, so that they meet the private-IP guard, robots.txt and the delay.
func fetchExamples(
	ctx context.Context, env *command.Env, c *client.Client, examples []*example, settings *furrowv1.CrawlSettings,
) error {
	if env.Server != "" {
		return errors.New("examples that are URLs cannot go with --server, " +
			"whose consumers would get them as articles: leave that flag out")
	}
	settings.Name, settings.Topic, settings.Strategy, settings.MaxDepth = "examples", "any", new("bfs"), new(int32(0))
	for _, e := range examples {
		settings.Seeds = append(settings.Seeds, e.URL)
	}
	if _, err := calls.RunToEnd(ctx, env.Console, c, settings, false); err != nil {
		return err
	}
	for _, e := range examples {
		outcome, err := calls.ExplainFinal(ctx, c, settings.GetName(), e.URL)
		if err != nil {
			return err
		}
		if outcome.GetArticleId() == "" {
			e.problem = output.Problem(&furrowv1.Problem{
				Message: outcome.GetDetail(), Cause: furrowv1.Cause_CAUSE_SEED_UNREAD, UrlReason: outcome.GetReason(),
			})
			continue
		}
		reply, err := c.GetArticle(ctx, &furrowv1.GetArticleRequest{Id: outcome.GetArticleId()})
		if err != nil {
			return err
		}
		e.Headline, e.Text = reply.GetArticle().GetHeadline(), reply.GetArticle().GetText()
		e.Language = reply.GetArticle().GetLanguage()
	}
	return nil
}
