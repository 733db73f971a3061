package flags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is a heading of a command's help, with the names of the flags under it.
type flagGroup struct {
	heading, names string
}

// crawlFlagGroups are in the order of the help: what most crawls need comes first.
func crawlFlagGroups() []flagGroup {
	return []flagGroup{
		{"Common flags", "seed seeds keywords about topic max-pages since scope watch name"},
		{"Topic and focus", "match also literal teacher teacher-model strategy focus seed-search"},
		{"Budgets", "max-articles max-articles-per-site max-depth max-time"},
		{"URL filters", "include exclude block blocklist"},
		{"Watching", "min-revisit max-revisit revisit detach"},
		{"Politeness and network", "delay concurrency timeout user-agent proxy proxies forget allow-private"},
		{"JavaScript, forms and PDFs", "render browser forms max-form-requests pdf"},
		{"For one site", "site-delay site-include site-exclude site-render site-cookies site-header"},
		{"Output", "label-column markdown processed-text duplicates"},
		{"Storage", "keep-html warc warc-size retain-age retain-size"},
		{"Size limits", "max-page-bytes max-sitemap-bytes max-sitemap-age max-links max-url-length"},
		{"Plugins", "extractor classifier scorer plugin-dir plugin-timeout"},
	}
}

// Group makes a command's help list its flags under the crawl's headings. Those of its own come first.
func Group(cmd *cobra.Command) {
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		var help strings.Builder
		fmt.Fprintf(&help, "Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
		section := func(heading string, flags *pflag.FlagSet) {
			if flags.HasAvailableFlags() {
				fmt.Fprintf(&help, "\n%s:\n%s", heading, flags.FlagUsages())
			}
		}
		groups := crawlFlagGroups()
		section("Flags", selectFlags(cmd, ungroupedFlags(cmd, groups)))
		for _, group := range groups {
			section(group.heading, selectFlags(cmd, strings.Fields(group.names)))
		}
		global := selectFlags(cmd, []string{"help"})
		global.AddFlagSet(cmd.InheritedFlags())
		section("Global flags", global)
		_, err := fmt.Fprint(cmd.OutOrStderr(), help.String())
		return err
	})
}

func ungroupedFlags(cmd *cobra.Command, groups []flagGroup) (names []string) {
	grouped := []string{"help"}
	for _, group := range groups {
		grouped = append(grouped, strings.Fields(group.names)...)
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(grouped, flag.Name) {
			names = append(names, flag.Name)
		}
	})
	return names
}

// selectFlags returns those of the named flags that the command has, in that order.
func selectFlags(cmd *cobra.Command, names []string) *pflag.FlagSet {
	selected := &pflag.FlagSet{}
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			selected.AddFlag(flag)
		}
	}
	return selected
}

// CompleteWith offers a flag's choices to the shell.
func CompleteWith(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
