package forwardcmd

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/furrow/furrow/client/internal/cli/command"
	"github.com/furrow/furrow/client/internal/forward"
	"github.com/furrow/furrow/client/internal/userfile"
	"github.com/furrow/furrow/plugins/sdk/yamlfile"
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

func parseOutputs(env *command.Env, text string) (outputs []*forward.Output, _ error) {
	r, err := yamlfile.Parse(text)
	if err != nil {
		return nil, err
	}
	add := func(n *yamlfile.Node) {
		output := parseOutput(env, r, n)
		if slices.ContainsFunc(outputs, func(o *forward.Output) bool { return o.Consumer == output.Consumer }) {
			r.Fail(n, "the consumer %q is taken: name another", output.Consumer)
		}
		outputs = append(outputs, output)
	}
	r.Fields(r.Root, map[string]func(*yamlfile.Node){"outputs": func(list *yamlfile.Node) { r.Items(list, add) }})
	if len(outputs) == 0 {
		r.Fail(r.Root, `expected the key "outputs", with a list of outputs under it`)
	}
	return outputs, r.Err()
}

func parseOutput(env *command.Env, r *yamlfile.Reader, n *yamlfile.Node) *forward.Output {
	keys := &cobra.Command{}
	output := addOutputFlags(env, keys)
	keys.Flags().StringVar(&output.Secret, "secret", os.Getenv("FURROW_WEBHOOK_SECRET"), "")
	keys.Flags().StringVar(&output.Password, "password", "", "")
	keys.Flags().Init("furrow forward", pflag.ContinueOnError)
	r.Flags(n, keys.Flags(), func(flag *pflag.Flag, _, value *yamlfile.Node) {
		r.Values(flag, value, flag.Name == "label", func(n *yamlfile.Node) { r.Set(flag, n, r.Expanded(flag, n)) })
	})
	if output.Consumer == "" || output.To == "" {
		r.Fail(n, `an output needs "consumer" and "to"`)
	}
	return output
}
