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
	"github.com/furrow/furrow/client/internal/local"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func (a *app) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup -o FILE", Short: "Copy the database, also while it is in use", Args: noArguments("-o FILE"),
		Example: "  furrow backup -o monday.db\n  furrow backup --server localhost:7433 | zstd > monday.db.zst",
	}
	to := addDestination(cmd)
	to.private = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := a.checkDestination(to); err != nil {
			return err
		}
		if to.path == "" && isTerminal(os.Stdout) {
			return errors.New("say where the backup goes, as -o FILE")
		}
		if err := a.checkStored(); err != nil {
			return err
		}
		if a.server == "" { // a private coordinator would upgrade the database
			return a.save(to, func(out io.Writer) error {
				_, err := local.RunTo(cmd.Context(), out, "backup", "--", a.db)
				return err
			})
		}
		return a.withClient(needStored, func(c *client.Client) error {
			return a.save(to, func(out io.Writer) error { return backUp(cmd.Context(), c, out) })
		})
	}
	return cmd
}

func backUp(ctx context.Context, c *client.Client, out io.Writer) error {
	sum := sha256.New()
	for piece, err := range received(c.BackUp(ctx, &furrowv1.BackUpRequest{})) {
		if err == nil {
			_, err = io.MultiWriter(out, sum).Write(piece.GetData())
		}
		if err != nil || bytes.Equal(piece.GetSha256(), sum.Sum(nil)) {
			return err
		}
	}
	return errors.New("the copy did not arrive whole: run the command again")
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore BACKUP",
		Short: "Put a backup in the place of the database",
		Long: "Check a backup and put it in the place of the database, which is kept under another name.\n" +
			"No coordinator may be using the database.",
		Example: "  furrow restore monday.db --db farm.db",
		Args:    oneArgument("a file that `furrow backup` wrote"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.server != "" {
				return errors.New("a running coordinator cannot be restored: stop it, and give its database as --db")
			}
			said, err := local.Run(cmd.Context(), "restore", "--db="+a.db, "--", args[0])
			if err == nil {
				a.say("%s", said)
			}
			return err
		},
	}
}
