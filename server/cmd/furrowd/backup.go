package main

import (
	"github.com/spf13/cobra"

	"github.com/furrow/furrow/server/internal/daemon"
)

// backupCommand serves `furrow backup --db`.
func backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "backup DATABASE",
		Short:  "Write a copy of the database to standard output",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return daemon.BackUp(cmd.Context(), args[0], cmd.OutOrStdout())
		},
	}
}

func restoreCommand() *cobra.Command {
	db := new(string)
	cmd := &cobra.Command{
		Use:     "restore BACKUP",
		Short:   "Put a backup in the place of the database, which is kept under another name",
		Example: "  furrowd restore monday.db --db farm.db",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			kept, err := daemon.Restore(args[0], *db)
			if err == nil {
				cmd.Printf("Restored %s from %s.\n", *db, args[0])
			}
			if kept != "" {
				cmd.Printf("The database that was there is now %s.\n", kept)
			}
			return err
		},
	}
	cmd.Flags().StringVar(db, "db", "furrow.db", "the SQLite `file` to replace")
	return cmd
}
