package topiccmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/download"
	"github.com/furrow/furrow/plugins/sdk/modelfiles"
)

func modelCommand(env *command.Env) *cobra.Command {
	get := &cobra.Command{
		Use:   "get",
		Short: "Download the word model from Hugging Face (480 MB)",
		Long: "Download " + modelfiles.Repository + " (480 MB, Apache-2.0).\n" +
			"Run it again to carry on after a break, or to check the files and mend them.\n\n" +
			"It goes into your cache folder, or the one that FURROW_MODEL names. HF_ENDPOINT names a mirror,\n" +
			"and HTTPS_PROXY a proxy. For furrowd, run it on that machine, as its user.",
		Example: "  furrow model get\n  FURROW_MODEL=/opt/furrow/model furrow model get",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return getModel(cmd.Context(), env) },
	}
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Install the word model, which finds a topic in every language",
		Args:  command.NoArguments("get"),
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(get)
	return cmd
}

func getModel(ctx context.Context, env *command.Env) error {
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
			Progress: showDownload(env.Console, file),
		}.Run(ctx)
		if err != nil {
			return fmt.Errorf("download %s: %w\nRun the command again to carry on. "+
				"HF_ENDPOINT names a mirror, and HTTPS_PROXY a proxy", file.Name, err)
		}
	}
	env.Say("The word model is in %s.", dir)
	if env.Server != "" {
		env.Say("note: that is on this machine. The coordinator at %s needs it on its own.", env.Server)
	}
	return nil
}

// showDownload reports each percent on one line of a terminal, and elsewhere each tenth on a line of its own.
func showDownload(out *console.Console, file modelfiles.File) func(bytes int64) {
	step, end := int64(10), "\n"
	if console.IsTerminal(os.Stderr) {
		step, end = 1, "\r"
	}
	shown := int64(-1)
	return func(bytes int64) {
		percent := 100 * bytes / file.Size / step * step
		if percent == 100 {
			end = "\n"
		}
		if percent != shown {
			_, _ = fmt.Fprintf(out.Stderr, "%s: %d%% of %.0f MB%s", file.Name, percent, float64(file.Size)/1e6, end)
		}
		shown = percent
	}
}
