package topic

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

// maxValues bounds a file with its aliases spelt out.
const maxValues = 500_000

// reader takes values out of a YAML tree, and keeps the first mistake with its line.
type reader struct {
	err      error
	values   int
	analyzer analysis.Analyzer
}

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
	}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isEmpty(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Tag == "!!null"
}

func (r *reader) text(n *yaml.Node) string {
	n = resolve(n)
	if n.Kind != yaml.ScalarNode {
		r.fail(n, "expected a single value here; one with a colon or a bracket needs quotes")
	}
	r.count(n, 1)
	return strings.Trim(n.Value, " \t\n“”‘’")
}

func (r *reader) count(n *yaml.Node, values int) {
	r.values += values
	if r.values > maxValues {
		r.fail(n, "the file holds more than %d values", maxValues)
	}
}

func (r *reader) number(n *yaml.Node, least, most float64) float64 {
	value, err := strconv.ParseFloat(r.text(n), 64)
	if inRange := value >= least && value <= most; err != nil || !inRange {
		r.fail(n, "expected a number from %v to %v, not %.60q", least, most, r.text(n))
	}
	return value
}

func (r *reader) flag(n *yaml.Node) (value bool) {
	if n.Decode(&value) != nil {
		r.fail(n, "expected true or false, not %.60q", n.Value)
	}
	return value
}

// items goes through a list. A single value counts as a list of one.
func (r *reader) items(n *yaml.Node, each func(*yaml.Node)) {
	list := []*yaml.Node{resolve(n)}
	if list[0].Kind == yaml.SequenceNode {
		list = list[0].Content
	}
	for _, item := range list {
		if r.err == nil && !isEmpty(item) {
			each(item)
		}
	}
}

func (r *reader) pairs(n *yaml.Node, each func(key, value *yaml.Node)) {
	n = resolve(n)
	if n.Kind != yaml.MappingNode && !isEmpty(n) {
		r.fail(n, "expected lines of the form `key: value` here")
	}
	seen := map[string]int{}
	for i := 0; i+1 < len(n.Content) && r.err == nil; i += 2 {
		key := n.Content[i]
		if first, twice := seen[r.text(key)]; twice {
			r.fail(key, "%.60q was already given on line %d: join the two", key.Value, first)
		}
		seen[r.text(key)] = key.Line
		each(key, n.Content[i+1])
	}
}

func (r *reader) fields(n *yaml.Node, known map[string]func(*yaml.Node)) {
	r.pairs(n, func(key, value *yaml.Node) {
		if read := known[key.Value]; read != nil {
			read(value)
		} else {
			keys := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			r.fail(key, "unknown key %.60q: the keys here are %s", key.Value, keys)
		}
	})
}
