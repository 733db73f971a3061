package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client/internal/download"
	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

func (a *app) modelCommand() *cobra.Command {
	get := &cobra.Command{
		Use:   "get",
		Short: "Download the word model from Hugging Face (480 MB)",
		Long: "Download " + modelfiles.Repository + " (480 MB, Apache-2.0).\n" +
			"Run it again to carry on after a break, or to check the files and mend them.\n\n" +
			"It goes into your cache folder, or the one that FURROW_MODEL names. HF_ENDPOINT names a mirror,\n" +
			"and HTTPS_PROXY a proxy. For furrowd, run it on that machine, as its user.",
		Example: "  furrow model get\n  FURROW_MODEL=/opt/furrow/model furrow model get",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.getModel(cmd.Context()) },
	}
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Install the word model, which finds a topic in every language",
		Args:  noArguments("get"),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(get)
	return cmd
}

func (a *app) getModel(ctx context.Context) error {
	dir, err := modelfiles.Dir()
	if err != nil {
		return fmt.Errorf("%w: set %s to a folder for it", err, modelfiles.Env)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("%w: set %s to a folder that you can write to", err, modelfiles.Env)
	}
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	for _, file := range modelfiles.Files() {
		err := download.Download{
			URL:      hub + "/" + modelfiles.Repository + "/resolve/" + modelfiles.Revision + "/" + file.Name,
			Path:     filepath.Join(dir, file.Name),
			Size:     file.Size,
			SHA256:   file.SHA256,
			Patience: 2 * time.Minute,
			Pause:    time.Second,
			Progress: a.showDownload(file),
		}.Run(ctx)
		if err != nil {
			return fmt.Errorf("download %s: %w\nRun the command again to carry on. "+
				"HF_ENDPOINT names a mirror, and HTTPS_PROXY a proxy", file.Name, err)
		}
	}
	a.say("The word model is in %s.", dir)
	if a.server != "" {
		a.say("note: that is on this machine. The coordinator at %s needs it on its own.", a.server)
	}
	return nil
}

// showDownload reports each percent on one line of a terminal, and elsewhere each tenth on a line of its own.
func (a *app) showDownload(file modelfiles.File) func(bytes int64) {
	step, end := int64(10), "\n"
	if isTerminal(os.Stderr) {
		step, end = 1, "\r"
	}
	shown := int64(-1)
	return func(bytes int64) {
		percent := 100 * bytes / file.Size / step * step
		if percent == 100 {
			end = "\n"
		}
		if percent != shown {
			_, _ = fmt.Fprintf(a.stderr, "%s: %d%% of %.0f MB%s", file.Name, percent, float64(file.Size)/1e6, end)
		}
		shown = percent
	}
}
