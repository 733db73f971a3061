package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/furrow/furrow/plugins/sdk/yamlfile"
)

const envPrefix = "FURROWD_"

// fillIn gives the flags that were left out their values from the environment, or else from the file.
func fillIn(cmd *cobra.Command, file *string) (err error) {
	set := cmd.Flags()
	set.VisitAll(func(flag *pflag.Flag) {
		name := envPrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := strings.TrimSpace(os.Getenv(name)); value != "" && isSetting(flag) {
			values := []string{value}
			if isList(flag) {
				values = strings.Fields(value)
			}
			err = cmp.Or(err, assign(flag, values, name))
		}
	})
	if err != nil || *file == "" {
		return err
	}
	return readFile(cmd, *file)
}

func isSetting(flag *pflag.Flag) bool {
	return !flag.Hidden && flag.Name != "help" && flag.Name != "version"
}

func isList(flag *pflag.Flag) bool {
	_, takesMany := flag.Value.(pflag.SliceValue)
	return takesMany
}

// assign leaves a flag alone that has a value already.
func assign(flag *pflag.Flag, values []string, where string) error {
	if flag.Changed {
		return nil
	}
	for _, value := range values {
		if flag.Value.Type() == "bool" {
			synonyms := map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}
			value = cmp.Or(synonyms[strings.ToLower(value)], value)
		}
		if err := flag.Value.Set(value); err != nil {
			return fmt.Errorf("%s: %w", where, err)
		}
	}
	flag.Changed = true
	return nil
}

// readFile lets a coordinator and its workers share a file: each passes over the other's settings.
func readFile(cmd *cobra.Command, path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	r, err := yamlfile.Parse(string(content))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r.Flags(r.Root, allSettings(cmd), func(flag *pflag.Flag, _, value *yamlfile.Node) {
		isWanted := flag == cmd.Flags().Lookup(flag.Name) && !flag.Changed
		r.Values(flag, value, isList(flag), func(n *yamlfile.Node) {
			if text := r.Value(flag, n); isWanted {
				r.Set(flag, n, text)
				flag.Changed = true
			}
		})
	})
	if r.Err() != nil {
		return fmt.Errorf("%s: %w", path, r.Err())
	}
	return nil
}

// allSettings has those of a command, and then the others of the coordinator and the worker.
func allSettings(cmd *cobra.Command) *pflag.FlagSet {
	all := pflag.NewFlagSet(cmd.CommandPath(), pflag.ContinueOnError)
	worker, _, _ := cmd.Root().Find([]string{"worker"})
	for _, owner := range []*cobra.Command{cmd, cmd.Root(), worker} {
		owner.Flags().VisitAll(func(flag *pflag.Flag) {
			if isSetting(flag) && all.Lookup(flag.Name) == nil {
				all.AddFlag(flag)
			}
		})
	}
	return all
}
