package cli

import "github.com/spf13/cobra"

func (a *app) archiveCommands() []*cobra.Command { return nil }
