// Package yamlfile reads all of Furrow's YAML files, as people really save them, and names the line of a mistake.
// It is here so that the command line, the coordinator and the plugins give the same messages. None of those
// quotes a text that could be a secret.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/plugins/sdk/textfile"
)

// Node is a value, a list or a set of keys. It is never an alias.
type Node = yaml.Node

// Parse reads a file of one document, in any encoding that textfile knows.
func Parse(content string) (*Reader, error) {
	r, rest, err := parse(content)
	if err != nil {
		return nil, err
	}
	for {
		var next Node
		switch err := rest.Decode(&next); {
		case errors.Is(err, io.EOF):
			return r, nil
		case err != nil:
			return nil, syntaxError(err, r.Source, strings.Split(r.Source, "\n"))
		case !IsEmpty(next.Content[0]):
			return nil, fmt.Errorf("line %d: a second document begins here: remove the --- and join the two", next.Line)
		}
	}
}

// ParseFirst is Parse for a file in which anything may follow the first document.
func ParseFirst(content string) (*Reader, error) {
	r, _, err := parse(content)
	return r, err
}

func parse(content string) (r *Reader, rest *yaml.Decoder, _ error) {
	text, err := textfile.Decode([]byte(content))
	if err != nil {
		return nil, nil, err
	}
	lines := strings.Split(text, "\n")
	if err := checkListTabs(lines); err != nil {
		return nil, nil, err
	}
	r = &Reader{Source: Tidy(text), Root: &Node{Kind: yaml.ScalarNode, Tag: nullTag, Line: 1}}
	rest = yaml.NewDecoder(strings.NewReader(r.Source))
	var first Node
	switch err := rest.Decode(&first); {
	case errors.Is(err, io.EOF):
		return r, rest, nil
	case err != nil:
		return nil, nil, syntaxError(err, r.Source, lines)
	}
	if err := (&aliases{sizes: map[*Node]int{}}).resolve(&first); err != nil {
		return nil, nil, err
	}
	r.Root = first.Content[0]
	return r, rest, nil
}

var (
	tabAfterDash = regexp.MustCompile(`^( *-)\t+`)
	// strayNoBreakSpace matches those that stand for YAML's own white space. Between two words one may be meant.
	strayNoBreakSpace = regexp.MustCompile(`(?:^|[\s:,\[{-])[\s\x{A0}]*\x{A0}|\x{A0}[\s\x{A0}]*(?:[\s:#,\]}]|$)`)
	listItem          = regexp.MustCompile(`^([ \t]*)-\s+\S`)
	indentingTab      = regexp.MustCompile(`^[ -]*\t\s*[^\s#]`)
	codeFence         = regexp.MustCompile("^\\W*```")
	parserPrefix      = regexp.MustCompile(`^yaml: (line \d+: )?`)
)

// Tidy undoes what editors and word processors do to a text without being asked. It keeps the numbers of the lines.
func Tidy(text string) string {
	lines := strings.Split(strings.NewReplacer("\uFEFF", "", "\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		if strings.Contains(line, "\u00A0") {
			line = strayNoBreakSpace.ReplaceAllStringFunc(line, strings.NewReplacer("\u00A0", " ").Replace)
		}
		rest := strings.TrimLeft(line, " \t")
		lines[i] = withoutTabs(line[:len(line)-len(rest)]) + strings.TrimRight(rest, " \t")
		if strings.HasPrefix(rest, "-\t") {
			lines[i] = tabAfterDash.ReplaceAllString(lines[i], "$1 ")
		}
	}
	return strings.Join(lines, "\n")
}

func withoutTabs(indent string) string { return strings.ReplaceAll(indent, "\t", "    ") }

// checkListTabs finds two items of a list that a tab keeps from lining up, which YAML may join into one.
func checkListTabs(lines []string) error {
	if !slices.ContainsFunc(lines, indentingTab.MatchString) {
		return nil
	}
	var above []string
	for i, line := range lines {
		item := listItem.FindStringSubmatch(line)
		if item != nil && above != nil && strings.Contains(item[1], "\t") != strings.Contains(above[1], "\t") &&
			len(withoutTabs(item[1])) != len(withoutTabs(above[1])) {
			return fmt.Errorf("line %d: this list is indented with both tabs and spaces: use spaces alone", i+1)
		}
		if rest := strings.TrimSpace(line); rest != "" && rest[0] != '#' {
			above = item
		}
	}
	return nil
}

// syntaxError words an error of the parser. source is the tidied text of lines.
func syntaxError(err error, source string, lines []string) error {
	if i := slices.IndexFunc(lines, codeFence.MatchString); i >= 0 {
		return fmt.Errorf("line %d: remove the ``` lines, which are not part of the YAML", i+1)
	}
	at := faultyLine(err, source)
	for i := at; i >= max(at-1, 0); i-- {
		if indentingTab.MatchString(lines[i]) {
			return fmt.Errorf("line %d: a tab keeps this line from lining up: indent with spaces", i+1)
		}
	}
	problem := parserPrefix.ReplaceAllString(err.Error(), "")
	mend := "line it up with its neighbours, and put a value with a colon, a quote or a bracket in 'single quotes'"
	switch {
	case strings.HasPrefix(problem, "unknown anchor"): // its name may be a password that starts with a star
		problem, mend = "no anchor has the name after the *", "put a value that starts with * in quotes"
	case strings.Contains(problem, "cannot start any token"):
		mend = "put a value that starts with @, % or ` in quotes"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal"):
		mend = "put a value with a backslash in 'single quotes'"
	case strings.Contains(problem, "expected ','") || strings.Contains(problem, "end of stream"):
		mend = "close the bracket or quote, and put a value with a ? or a bracket of its own in quotes"
	case strings.Contains(problem, "control characters"):
		mend = "type the line again"
	}
	return fmt.Errorf("line %d: %s: %s", at+1, problem, mend)
}

// faultyLine gives the index of the first line at which the text has its error. The parser itself often names the line
// where the enclosing block begins, or none.
func faultyLine(err error, source string) int {
	lines := strings.SplitAfter(source, "\n")
	return sort.Search(len(lines)-1, func(i int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:i+1], "")))
		sofar := decoder.Decode(new(Node))
		if sofar == nil {
			sofar = decoder.Decode(new(Node))
		}
		return sofar != nil && sofar.Error() == err.Error()
	})
}

const (
	// maxAliased bounds the values that aliases add to a file.
	maxAliased = 500_000
	// A long text counts as one value for each valueBytes.
	valueBytes = 64
)

// aliases puts their targets in their place.
type aliases struct {
	// sizes counts the values of each anchored node that has been read to its end.
	sizes        map[*Node]int
	total, added int
}

func (a *aliases) resolve(n *Node) error {
	before := a.total
	a.total += 1 + len(n.Value)/valueBytes
	for i, child := range n.Content {
		if child.Kind != yaml.AliasNode {
			if err := a.resolve(child); err != nil {
				return err
			}
			continue
		}
		size, isWhole := a.sizes[child.Alias]
		a.total, a.added, n.Content[i] = a.total+size, a.added+size, child.Alias
		if !isWhole || a.added > maxAliased {
			return fmt.Errorf("line %d: aliases add more than %d values to the file: use fewer", child.Line, maxAliased)
		}
	}
	if n.Anchor != "" {
		a.sizes[n] = a.total - before
	}
	return nil
}
