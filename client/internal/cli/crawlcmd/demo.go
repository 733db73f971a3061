package crawlcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/demoweb"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const demoCrawl = "demo"

func demoCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Crawl a small made-up web on this machine",
		Long: "Serve a small made-up web of farm and other sites on loopback, and crawl it for agrarian articles.\n" +
			"Nothing leaves the machine, and nothing is kept unless you give --db.",
		Example: `  furrow demo
  furrow demo --db demo.db && furrow status --db demo.db
  furrow demo --serve localhost:7470`,
		Args: cobra.NoArgs,
	}
	address := cmd.Flags().String("serve", "",
		"crawl nothing: serve the web as a proxy on this `address`, with a webhook receiver, until Ctrl-C")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if env.Server != "" {
			return errors.New("the demo runs a coordinator of its own: leave out --server")
		}
		proxy, stop, err := serveDemo(env.Console, cmp.Or(*address, "127.0.0.1:0"))
		if err != nil {
			return err
		}
		defer stop()
		if *address == "" {
			return demo(env, cmd, proxy)
		}
		env.Say("Serving the demo web. Crawl %s with --proxy %s", demoweb.Seed, proxy)
		env.Say("Articles that are posted to %s/webhook are shown here.", proxy)
		<-cmd.Context().Done()
		return nil
	}
	return cmd
}

// serveDemo serves the demo web as a proxy, so that its sites can have names.
func serveDemo(out *console.Console, address string) (proxy string, stop func(), _ error) {
	web, err := demoweb.New(time.Now())
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", nil, fmt.Errorf("serve the demo web: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("/", web)
	routes.HandleFunc("POST /webhook", func(w http.ResponseWriter, r *http.Request) { showWebhook(out, w, r) })
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String(), func() { _ = server.Close() }, nil
}

func showWebhook(out *console.Console, w http.ResponseWriter, r *http.Request) {
	var event struct {
		Article struct{ Headline string }
		// Stories is set if it is a briefing.
		Stories int `json:"story_count"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&event)
	if err != nil {
		http.Error(w, "expected a line of furrow stream: "+err.Error(), http.StatusBadRequest)
		return
	}
	if event.Stories > 0 {
		out.Say("webhook: a briefing (stories: %d)", event.Stories)
		return
	}
	out.Say("webhook: %s", event.Article.Headline)
}

func demo(env *command.Env, cmd *cobra.Command, proxy string) error {
	if !cmd.Flags().Changed("db") {
		folder, err := os.MkdirTemp("", "furrow-demo")
		if err != nil {
			return fmt.Errorf("make a folder for the demo: %w", err)
		}
		defer func() { _ = os.RemoveAll(folder) }()
		env.DB = filepath.Join(folder, "demo.db")
	}

	operator := env.Operator(&cobra.Command{})
	operator.Proxies = []string{proxy}
	env.Format = cmp.Or(env.Format, output.Text)
	env.Say("Crawling a made-up web for agrarian articles, from %s\n", demoweb.Seed)
	return operator.Connect(connect.Crawling, func(c *client.Client) error {
		ctx := cmd.Context()
		started, err := c.StartCrawl(ctx, &furrowv1.CrawlSettings{
			Name: demoCrawl, Seeds: []string{demoweb.Seed}, Scope: furrowv1.Scope_SCOPE_WEB,
			Delay: durationpb.New(100 * time.Millisecond),
		})
		if err != nil {
			return err
		}
		err = follow(ctx, env.Console, c, started, &runFlags{})
		if err != nil {
			return err
		}
		return tourDemo(ctx, env.Console, c)
	})
}

// tourDemo shows what the articles alone do not: a listing, a duplicate and a mark.
func tourDemo(ctx context.Context, out *console.Console, c *client.Client) error {
	explain := func(title, url string) error {
		outcome, err := calls.ExplainFinal(ctx, c, demoCrawl, url)
		if err == nil {
			out.Say("\n%s\n$ furrow explain %s\n%s", title, url, output.Describe(outcome))
		}
		return err
	}
	err := explain("A listing is read for its links, and is not delivered.", demoweb.Listing)
	if err != nil {
		return err
	}
	// Which of two copies is the duplicate depends on which was fetched first.
	for article, err := range c.Articles(ctx, &furrowv1.ArticleFilter{Crawl: demoCrawl, IncludeDuplicates: true}) {
		if err == nil && article.GetDuplicateOf() != "" {
			err = explain("A story that two sites carry is delivered once.", article.GetUrl())
		}
		if err != nil {
			return err
		}
	}
	marks := &furrowv1.MarkArticlesRequest{
		Crawl: demoCrawl, Relevant: []string{demoweb.FarmStory}, Irrelevant: []string{demoweb.Lookalike},
	}
	marked, err := c.MarkArticles(ctx, marks)
	if err != nil {
		return err
	}
	out.Say("\nThe musical is no farm news. Marks retract it, and teach the topic which sheep are meant.")
	out.Say("$ furrow mark --irrelevant %s --relevant %s", demoweb.Lookalike, demoweb.FarmStory)
	out.Say("%s", output.Describe(marked))
	return nil
}
