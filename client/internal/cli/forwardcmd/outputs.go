package forwardcmd

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/forward"
	"github.com/furrow/furrow/client/internal/userfile"
)

// readOutputs reads the file of `furrow forward --config`. Its errors name lines and keys, and never a secret.
func readOutputs(env *command.Env, cmd *cobra.Command, path string) ([]*forward.Output, error) {
	var stray string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "config" && flag.Name != "follow" {
			stray = flag.Name
		}
	})
	if stray != "" {
		return nil, fmt.Errorf("--%s cannot go with --config: give it to an output in %s", stray, path)
	}
	text, err := userfile.ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	outputs, err := parseOutputs(env, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return outputs, nil
}

func parseOutputs(env *command.Env, text string) ([]*forward.Output, error) {
	var document yaml.Node
	err := yaml.Unmarshal([]byte(text), &document)
	if err != nil {
		return nil, err
	}
	var file map[string][]yaml.Node
	err = document.Decode(&file)
	if err != nil || len(file) != 1 || len(file["outputs"]) == 0 {
		return nil, errors.New(`expected the one key "outputs", with a list of outputs under it`)
	}
	var outputs []*forward.Output
	for _, node := range file["outputs"] {
		output, err := parseOutput(env, &node)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(outputs, func(o *forward.Output) bool { return o.Consumer == output.Consumer }) {
			return nil, fmt.Errorf("line %d: the consumer %q is taken: name another", node.Line, output.Consumer)
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

// parseOutput sets flags, so that a key means just what its flag does.
func parseOutput(env *command.Env, node *yaml.Node) (*forward.Output, error) {
	var values map[string]yaml.Node
	err := node.Decode(&values)
	if err != nil {
		return nil, fmt.Errorf(`line %d: expected keys such as "consumer" and "to", each of them once`, node.Line)
	}
	keys := &cobra.Command{}
	output := addOutputFlags(env, keys)
	keys.Flags().StringVar(&output.Secret, "secret", os.Getenv("FURROW_WEBHOOK_SECRET"), "")
	keys.Flags().StringVar(&output.Password, "password", "", "")
	for key, value := range values {
		err := setKey(keys.Flags(), key, &value)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	if output.Consumer == "" || output.To == "" {
		return nil, fmt.Errorf(`line %d: an output needs "consumer" and "to"`, node.Line)
	}
	return output, nil
}

func setKey(set *pflag.FlagSet, key string, value *yaml.Node) error {
	flag := set.Lookup(strings.ReplaceAll(key, "_", "-"))
	if flag == nil {
		var known []string
		set.VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
		return fmt.Errorf("%.20q is not one of the keys: %s", key, strings.Join(known, ", "))
	}
	var text string
	err := value.Decode(&text)
	if err != nil {
		return fmt.Errorf("%s: expected one value; put it in quotes if it starts with a bracket", key)
	}
	if strings.TrimSpace(text) == "" { // as a filter it would let everything through
		return fmt.Errorf("%s has no value: give one, in quotes if it starts with #, or remove the key", key)
	}
	var isOn bool
	if flag.Value.Type() == "bool" && value.Decode(&isOn) == nil { // YAML also says yes and no
		text = fmt.Sprint(isOn)
	}
	text, err = expandVariables(text)
	if err == nil {
		err = flag.Value.Set(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// variable needs its braces, so that a bare $ in a password or a query stays what it is.
var variable = regexp.MustCompile(`\$\{\w+\}`)

func expandVariables(text string) (_ string, err error) {
	text = variable.ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		value := os.Getenv(name)
		if strings.TrimSpace(value) == "" {
			err = fmt.Errorf("the environment has no %s: set it", name)
		}
		return value
	})
	return text, err
}
