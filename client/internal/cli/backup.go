package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/furrow/furrow/client"
	"github.com/furrow/furrow/client/internal/cli/calls"
	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/cli/connect"
	"github.com/furrow/furrow/client/internal/cli/console"
	"github.com/furrow/furrow/client/internal/local"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func backupCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup -o FILE", Short: "Copy the database, also while it is in use",
		Args:    command.NoArguments("-o FILE"),
		Example: "  furrow backup -o monday.db\n  furrow backup --server localhost:7433 | zstd > monday.db.zst",
	}
	to := console.AddDestination(cmd)
	to.Private = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := to.Check(env.DB); err != nil {
			return err
		}
		if to.Path == "" && console.IsTerminal(os.Stdout) {
			return errors.New("say where the backup goes, as -o FILE")
		}
		if err := env.CheckStored(); err != nil {
			return err
		}
		if env.Server == "" { // a private coordinator would upgrade the database
			return env.Save(to, func(out io.Writer) error {
				_, err := local.RunTo(cmd.Context(), out, "backup", "--", env.DB)
				return err
			})
		}
		return env.Connect(connect.Stored, func(c *client.Client) error {
			return env.Save(to, func(out io.Writer) error { return backUp(cmd.Context(), c, out) })
		})
	}
	return cmd
}

func backUp(ctx context.Context, c *client.Client, out io.Writer) error {
	sum := sha256.New()
	for piece, err := range calls.Received(c.BackUp(ctx, &furrowv1.BackUpRequest{})) {
		if err == nil {
			_, err = io.MultiWriter(out, sum).Write(piece.GetData())
		}
		if err != nil || bytes.Equal(piece.GetSha256(), sum.Sum(nil)) {
			return err
		}
	}
	return errors.New("the copy did not arrive whole: run the command again")
}

func restoreCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "restore BACKUP",
		Short: "Put a backup in the place of the database",
		Long: "Check a backup and put it in the place of the database, which is kept under another name.\n" +
			"No coordinator may be using the database.",
		Example: "  furrow restore monday.db --db farm.db",
		Args:    command.OneArgument("a file that `furrow backup` wrote"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if env.Server != "" {
				return errors.New("a running coordinator cannot be restored: stop it, and give its database as --db")
			}
			said, err := local.Run(cmd.Context(), "restore", "--db="+env.DB, "--", args[0])
			if err == nil {
				env.Say("%s", said)
			}
			return err
		},
	}
}
