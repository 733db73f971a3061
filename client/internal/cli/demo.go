package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/client/internal/demoweb"
	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Crawl a small made-up web on this machine",
		Long:    "Serve a small made-up web of farm and other sites on loopback, and crawl it for agrarian articles.\nNothing leaves the machine, and nothing is kept unless you give --db.",
		Example: "  furrow demo\n  furrow demo --db demo.db && furrow status --db demo.db",
		Args:    cobra.NoArgs,
		RunE:    a.demo,
	}
}

func (a *app) demo(cmd *cobra.Command, _ []string) error {
	if a.server != "" {
		return errors.New("the demo runs a coordinator of its own: leave out --server")
	}
	web, err := demoweb.New(time.Now())
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serve the demo web: %w", err)
	}
	server := &http.Server{Handler: web, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	defer func() { _ = server.Close() }()
	if !cmd.Flags().Changed("db") {
		folder, err := os.MkdirTemp("", "furrow-demo")
		if err != nil {
			return fmt.Errorf("make a folder for the demo: %w", err)
		}
		defer func() { _ = os.RemoveAll(folder) }()
		a.db = filepath.Join(folder, "demo.db")
	}

	// The web answers as a proxy, so that its sites can have names.
	a.operator.proxies = []string{"http://" + listener.Addr().String()}
	a.format = cmp.Or(a.format, string(output.Text))
	a.say("Crawling a made-up web for agrarian articles, from %s\n", demoweb.Seed)
	return a.crawl(cmd.Context(), &furrowv1.CrawlSettings{
		Name: "demo", Seeds: []string{demoweb.Seed}, Scope: furrowv1.Scope_SCOPE_WEB, Delay: durationpb.New(100 * time.Millisecond),
	}, &runFlags{})
}
