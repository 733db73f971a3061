package yamlfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
	// maxListedKeys is the most keys that a message lists.
	maxListedKeys = 20
)

// Reader takes values out of a file, and keeps the first mistake with its line. After a mistake it visits no more.
type Reader struct {
	// Root is empty if the file is.
	Root *Node
	// Source is the file's text, tidied.
	Source string

	err error
	// taken holds the values that have come from the environment, each followed by its ${NAME}.
	taken []string
}

// Err is the first mistake.
func (r *Reader) Err() error { return r.err }

// Fail notes a mistake at a node's line, formatted as fmt.Sprintf does.
func (r *Reader) Fail(n *Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", n.Line, r.Hide(fmt.Sprintf(format, args...)))
	}
}

// IsEmpty is true where nothing, or null, is written.
func IsEmpty(n *Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == nullTag }

// HasKeys is true of a node that Pairs can go through.
func HasKeys(n *Node) bool { return n.Kind == yaml.MappingNode }

// Text reads a single value.
func (r *Reader) Text(n *Node) string {
	if n.Kind != yaml.ScalarNode {
		r.Fail(n, "expected a single value here; one with a colon or a bracket needs quotes")
	}
	return n.Value
}

// Bool also knows yes, no, on and off.
func (r *Reader) Bool(n *Node) (value bool) {
	if n.Decode(&value) != nil {
		r.Fail(n, "expected true or false, not %.60q", n.Value)
	}
	return value
}

// Items goes through a list. A single value counts as a list of one.
func (r *Reader) Items(n *Node, each func(*Node)) {
	list := []*Node{n}
	if n.Kind == yaml.SequenceNode {
		list = n.Content
	}
	for _, item := range list {
		if r.err == nil && !IsEmpty(item) {
			each(item)
		}
	}
}

// Pairs goes through keys and their values, and then through those that "<<" adds.
func (r *Reader) Pairs(n *Node, each func(key, value *Node)) {
	r.pairs(n, func(key string) string { return key }, map[string]bool{}, each)
}

// pairs takes keys for the same if their normal forms are. It leaves out those in overridden, and adds to that.
func (r *Reader) pairs(n *Node, normal func(string) string, overridden map[string]bool, each func(key, value *Node)) {
	if !HasKeys(n) && !IsEmpty(n) {
		r.Fail(n, "expected lines of the form `key: value` here")
		return
	}
	lines := map[string]int{}
	var merged []*Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, name := pair[0], normal(r.Text(pair[0]))
		switch first, twice := lines[name]; {
		case r.err != nil:
			return
		case twice:
			r.Fail(key, "%.60q was already given on line %d: join the two", key.Value, first)
		case key.Tag == mergeTag:
			r.Items(pair[1], func(other *Node) { merged = append(merged, other) })
		case !overridden[name]:
			each(key, pair[1])
		}
		lines[name], overridden[name] = key.Line, true
	}
	for _, other := range merged {
		r.pairs(other, normal, overridden, each)
	}
}

// Fields gives the value of each key to the function of that name. Any other key is a mistake.
func (r *Reader) Fields(n *Node, known map[string]func(*Node)) {
	r.Pairs(n, func(key, value *Node) {
		if read := known[key.Value]; read != nil {
			read(value)
		} else {
			r.failUnknown(key, slices.Sorted(maps.Keys(known)), "")
		}
	})
}

// failUnknown suggests a key that is spelt nearly alike. Otherwise it lists the keys, or names the command that does.
func (r *Reader) failUnknown(key *Node, known []string, command string) {
	typed := flagName(fmt.Sprintf("%.60s", key.Value))
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, flagName(name)) }
	nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	mend := "the keys here are " + strings.Join(known, ", ")
	if distance(nearest) <= min(len(typed)/2, 2) {
		mend = fmt.Sprintf("did you mean %q?", nearest)
	} else if command != "" && len(known) > maxListedKeys {
		mend = fmt.Sprintf("the keys here are the flags in `%s --help`", command)
	}
	r.Fail(key, "unknown key %.30q: %s", key.Value, mend)
}
