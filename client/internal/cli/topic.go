package cli

import "github.com/spf13/cobra"

func (a *app) focusCommands() []*cobra.Command { return nil }
