package main

import "github.com/spf13/cobra"

func restoreCommand() *cobra.Command { return &cobra.Command{Use: "restore"} }
