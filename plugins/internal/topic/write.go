package topic

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/plugins/internal/wordnet"
	"github.com/furrow/furrow/plugins/sdk/units"
)

// shownRelatives is how many terms of each keyword and relation a draft shows.
const shownRelatives = 12

// Draft writes a topic of keywords as a file to edit, with WordNet's terms as comments.
func (t *Topic) Draft(name string, seeds []string, relatives []wordnet.Relative) string {
	var out strings.Builder
	list := func(indent string, items []string) {
		for _, item := range items {
			fmt.Fprintf(&out, "%s- %s\n", indent, scalar(item))
		}
	}
	terms := t.Keywords()
	for i, term := range terms {
		terms[i] = units.ListItem(term)
	}
	fmt.Fprintf(&out, "format: %d\nname: %s\n", Format, scalar(cmp.Or(name, t.Name)))
	out.WriteString("\n# Where a crawl starts if it is given no seeds.\nseeds:\n")
	list("  ", seeds)
	out.WriteString("\n# Weight 3 is about the topic wherever it stands, " +
		"2 usually is, and 1 only supports the others.\n")
	out.WriteString("terms:\n  3:\n")
	list("    ", terms)
	out.WriteString("  2:\n")
	if len(relatives) > 0 {
		out.WriteString("    # From WordNet. A crawl tries these by itself; " +
			"remove the # from those that you are sure of.\n")
	}
	for _, keyword := range t.Keywords() {
		for _, relation := range []wordnet.Relation{wordnet.Synonym, wordnet.Narrower, wordnet.Part, wordnet.InField} {
			var shown []string
			for _, r := range relatives {
				if r.Keyword == keyword && r.Relation == relation && len(shown) < shownRelatives {
					shown = append(shown, r.Text)
				}
			}
			if len(shown) > 0 {
				fmt.Fprintf(&out, "    # - %s  # %s: %s\n", scalar(strings.Join(shown, ", ")), keyword, relation)
			}
		}
	}
	out.WriteString(`
# Phrases whose words mean something else there, and terms that put an article off topic.
ignore: []
exclude: []

# Codes such as en. With none, any language will do.
languages: []

# Lets a crawl learn the topic from its own articles, and try terms from WordNet on links.
widen: true

points:
  terms:
    1:
`)
	list("      ", terms)
	return out.String()
}

// scalar writes a text as one line of YAML.
func scalar(text string) string {
	var back string
	if yaml.Unmarshal([]byte(text), &back) == nil && back == text && !strings.Contains(text, "\n") {
		return text
	}
	return strconv.Quote(text)
}

// WithModel writes the topic with a model, keeping the rest of its file. A topic without terms takes those given.
func (t *Topic) WithModel(model *Model, terms []string) (string, error) {
	fields := map[string]any{"model": map[string]any{"bias": model.Bias, "weights": model.Weights}}
	if len(t.Terms) == 0 {
		fields["terms"] = map[int][]string{2: terms}
	}
	return t.with(fields, "The model decides relevance; the terms still rank links and choose categories.")
}

// WithCorrections writes the topic with corrections in place of any that it has, keeping the rest of its file.
func (t *Topic) WithCorrections(corrections *Model) (string, error) {
	fields := map[string]any{"corrections": map[string]any{"bias": corrections.Bias, "weights": corrections.Weights}}
	return t.with(fields, "These stems move the relevance that the rest of the file gives.")
}

// with puts the first of some fields, which is long, at the end of the file.
func (t *Topic) with(fields map[string]any, comment string) (string, error) {
	source := t.Source
	if source == "" && len(t.Terms) > 0 {
		source = t.Draft("", nil, nil)
	}
	source = cmp.Or(source, fmt.Sprintf("format: %d\nname: %s", Format, t.Name))
	var file, added yaml.Node
	if err := yaml.Unmarshal([]byte(source), &file); err != nil {
		return "", fmt.Errorf("read the topic: %w", err)
	}
	if err := added.Encode(fields); err != nil {
		return "", fmt.Errorf("write the model: %w", err)
	}
	added.Content[0].HeadComment = "Written by `furrow topic train`. " + comment
	var kept []*yaml.Node
	for pair := range slices.Chunk(file.Content[0].Content, 2) {
		if fields[pair[0].Value] == nil && pair[0].Value != "everything" {
			kept = append(kept, pair...)
		}
	}
	file.Content[0].Content = slices.Concat(kept, added.Content[2:], added.Content[:2])
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&file), encoder.Close()); err != nil {
		return "", fmt.Errorf("write the topic: %w", err)
	}
	return out.String(), nil
}
