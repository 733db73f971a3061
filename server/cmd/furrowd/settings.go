package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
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
	return flag != nil && !flag.Hidden && flag.Name != "help" && flag.Name != "version"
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
	if len(values) != 1 && !isList(flag) {
		return fmt.Errorf("%s takes one value", where)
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
	if line := firstLineWith(strayNoBreakSpace, content); line > 0 {
		return fmt.Errorf(
			"%s: line %d has a no-break space, which YAML takes for text: type a plain space instead", path, line)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(content, &document); err != nil {
		if line := firstLineWith(codeFence, content); line > 0 {
			return fmt.Errorf("%s: line %d: remove the ``` lines around the settings", path, line)
		}
		if line := firstLineWith(indentingTab, content); line > 0 {
			return fmt.Errorf("%s: line %d has a tab, which YAML does not take there: type spaces instead", path, line)
		}
		return fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return fmt.Errorf("%s: expected a setting on each line, such as `db: farm.db`", path)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		name := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(pair[0].Value, "--"), "_", "-"))
		where := fmt.Sprintf("%s: line %d: %s", path, pair[0].Line, name)
		values, isPlain := valuesOf(pair[1])
		switch flag := cmd.Flags().Lookup(name); {
		case seen[name]:
			return fmt.Errorf("%s is set twice; give several values as a list", where)
		case !isPlain:
			return fmt.Errorf("%s needs a value, or a list of values", where)
		case isSetting(flag):
			err = assign(flag, values, where)
		case !isSetting(cmd.Root().Flags().Lookup(name)) && name != "concurrency":
			err = fmt.Errorf("%s is no setting; `furrowd --help` lists them", where)
		}
		seen[name] = true
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	// strayNoBreakSpace matches one that stands for YAML's own white space. Inside a value it may be meant.
	strayNoBreakSpace = regexp.MustCompile(`^(?:[\s-]*|[^#]*[:,\[]\s*)\x{A0}|^[^#]*\x{A0}\s*(?:[:#]|$)`)
	indentingTab      = regexp.MustCompile(`^[ -]*\t`)
	codeFence         = regexp.MustCompile("^\\W*```")
)

// firstLineWith gives the number of the first line that matches, or 0.
func firstLineWith(pattern *regexp.Regexp, content []byte) int {
	return slices.IndexFunc(bytes.Split(content, []byte("\n")), pattern.Match) + 1
}

func valuesOf(node *yaml.Node) (values []string, isPlain bool) {
	if node.Kind == yaml.SequenceNode {
		err := node.Decode(&values)
		return values, err == nil
	}
	return []string{node.Value}, node.Kind == yaml.ScalarNode && node.Tag != "!!null"
}
