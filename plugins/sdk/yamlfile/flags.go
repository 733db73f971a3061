package yamlfile

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
)

// Flags goes through keys that are the flags of a command, so that a key means just what its flag does.
// The set has the command's name. A key may also be spelt max_pages or --max-pages.
func (r *Reader) Flags(n *Node, set *pflag.FlagSet, each func(flag *pflag.Flag, key, value *Node)) {
	r.pairs(n, flagName, map[string]bool{}, func(key, value *Node) {
		if flag := set.Lookup(flagName(key.Value)); flag != nil {
			each(flag, key, value)
			return
		}
		var known []string
		set.VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
		r.failUnknown(key, known, set.Name())
	})
}

func flagName(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(key, "--"), "_", "-"))
}

// Values goes through the value of a flag, or through a list of values if the flag takes one.
func (r *Reader) Values(flag *pflag.Flag, n *Node, takesList bool, each func(*Node)) {
	switch {
	case n.Kind != yaml.SequenceNode:
		each(n)
	case takesList:
		r.Items(n, each)
	default:
		r.Fail(n, "%s takes one value; put it in quotes if it starts with a bracket", flag.Name)
	}
}

// Value reads one value as its flag takes it.
func (r *Reader) Value(flag *pflag.Flag, n *Node) string {
	var isOn bool
	switch {
	case IsEmpty(n):
		r.failEmpty(flag, n)
	case isSwitch(flag) && n.Decode(&isOn) == nil: // YAML also says yes and no
		return fmt.Sprint(isOn)
	}
	return r.Text(n)
}

func isSwitch(flag *pflag.Flag) bool { return flag.NoOptDefVal == "true" }

func (r *Reader) failEmpty(flag *pflag.Flag, n *Node) {
	r.Fail(n, "%s has no value: give one, in quotes if it starts with #, or remove the key", flag.Name)
}

// variable needs its braces, so that a bare $ in a password or a query stays what it is. $${NAME} is the text ${NAME}.
var variable = regexp.MustCompile(`\$?\$\{\w+\}`)

// Expanded is Value with ${NAME} taken from the environment. It refuses a blank, which would pass for no setting.
func (r *Reader) Expanded(flag *pflag.Flag, n *Node) string {
	text := r.Value(flag, n)
	if strings.TrimSpace(text) == "" {
		r.failEmpty(flag, n)
	}
	return variable.ReplaceAllStringFunc(text, func(reference string) string {
		if strings.HasPrefix(reference, "$$") {
			return reference[1:]
		}
		name := strings.Trim(reference, "${}")
		value := os.Getenv(name)
		if strings.TrimSpace(value) == "" {
			r.Fail(n, "%s: the environment has no %s: set it", flag.Name, name)
		}
		r.noteTaken(strings.TrimSpace(value), reference)
		return value
	})
}

// shortestSecret keeps Hide from rewriting the numbers and small words of a message.
const shortestSecret = 6

// noteTaken also notes a value as a message may show it: quoted, or cut at the = of DOMAIN=VALUE.
func (r *Reader) noteTaken(value, reference string) {
	start, _, _ := strings.Cut(value, "=")
	for _, form := range []string{value, strings.Trim(strconv.Quote(value), `"`), start} {
		if len(form) >= shortestSecret {
			r.taken = append(r.taken, form, reference)
		}
	}
}

// Hide puts ${NAME} back into a message that quotes what Expanded took from the environment, which may be a secret.
func (r *Reader) Hide(message string) string {
	return strings.NewReplacer(r.taken...).Replace(message)
}

// Escape keeps Expanded from changing a text.
func Escape(text string) string {
	return variable.ReplaceAllString(text, "$$$0")
}

// Set gives a flag the text that was read from a node.
func (r *Reader) Set(flag *pflag.Flag, n *Node, text string) {
	if r.err != nil {
		return
	}
	switch err := flag.Value.Set(text); {
	case err != nil && isSwitch(flag):
		r.Fail(n, "%s: expected true or false, not %.60q", flag.Name, text)
	case err != nil:
		r.Fail(n, "%s: %v", flag.Name, err)
	}
}
