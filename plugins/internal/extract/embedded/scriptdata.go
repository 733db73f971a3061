package embedded

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/kind"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

// maxDataDepth bounds the search in a script's data.
const maxDataDepth = 32

// fromScriptData reads the story from the JSON out of which a framework would build the page. Such data also holds
// other stories, so it takes only an object with this page's title or slug.
func (r *Reading) fromScriptData(tree Tree) *Reading {
	if r.Story.Size() > body.MaxNotice/2 && !r.isUnrelatedBody() {
		return nil // decoding costs more than the rest of the page
	}
	search := storySearch{headline: textutil.Words(r.Story.Headline), slug: path.Base(r.Doc.Location.Path)}
	for _, script := range r.Doc.Scripts {
		if !r.isShorterThan(len(script)) || isFlightScript(script) ||
			!textutil.ContainsAny(script, `title"`, `headline"`, `title\"`, `headline\"`, `headlines"`) {
			continue
		}
		if !kind.MayBeStory(r.Doc, r.Meta, r.Story) {
			return nil
		}
		search.visit(dataIn(script), 0)
		if search.markup != "" {
			break
		}
	}
	if search.markup == "" && slices.ContainsFunc(r.Doc.Scripts, isFlightScript) &&
		kind.MayBeStory(r.Doc, r.Meta, r.Story) {
		search.visit(flightData(r.Doc.Scripts), 0)
	}
	if !r.isShorterThan(len(search.markup)) {
		return nil
	}
	fuller := r.withBody(search.markup, search.title, sdk.TextFromScriptData, tree)
	if fuller != nil {
		fuller.Story.Withheld = search.paid
	}
	return fuller
}

// dataIn decodes a script that is JSON, or that starts by assigning JSON to a variable.
func dataIn(script string) (value any) {
	if metadata.JSONCost(script) > metadata.MaxJSONCost {
		return nil
	}
	start := strings.IndexAny(script[:min(len(script), 200)], `{[`)
	if call := strings.Index(script[:start+1], `JSON.parse("`); call >= 0 {
		var quoted string
		_ = json.NewDecoder(strings.NewReader(script[call+len("JSON.parse("):])).Decode(&quoted)
		script, start = quoted, 0
	}
	if start >= 0 {
		_ = json.NewDecoder(strings.NewReader(script[start:])).Decode(&value) // code leaves it nil
	}
	if table, ok := value.([]any); ok && isNuxtPayload(table) {
		return nuxtData(table, len(script))
	}
	return value
}

// storySearch finds the longest body among the objects that describe one story.
type storySearch struct {
	headline []string
	slug     string

	title, markup string
	paid          bool
}

func (s *storySearch) visit(value any, depth int) {
	if depth > maxDataDepth {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.visit(item, depth+1)
		}
	case metadata.Object:
		s.consider(value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.visit(value[key], depth+1)
		}
	}
}

func (s *storySearch) consider(o metadata.Object) {
	title := titleIn(o)
	if title == "" || o["slug"] != s.slug && textutil.Likeness(textutil.Words(title), s.headline) < 0.8 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(o)) {
		switch strings.ReplaceAll(strings.ToLower(key), "_", "") {
		case "body", "content", "text", "html", "articlebody", "bodyhtml", "contenthtml", "bodytext", "fulltext",
			"richtext", "blocks", "paragraphs", "contentelements":
			var markup strings.Builder
			writeBlocks(&markup, o[key], 0)
			if markup.Len() > len(s.markup) {
				s.title, s.markup = title, markup.String()
			}
		case "paid", "ispaid", "premium", "ispremium", "paywall", "paywalled", "ispaywalled", "locked", "islocked":
			s.paid = s.paid || o[key] == true
		case "isaccessibleforfree", "isfree":
			s.paid = s.paid || o[key] == false
		}
	}
}

func titleIn(o metadata.Object) string {
	for _, key := range []string{"headline", "title", "headlines"} {
		value := o[key]
		if forms, ok := value.(metadata.Object); ok {
			value = firstOf(forms, "rendered", "basic", "text")
		}
		if title, ok := value.(string); ok && len(title) <= textutil.MaxHeadline {
			return textutil.Tidy(title)
		}
	}
	return ""
}

func firstOf(o metadata.Object, keys ...string) any {
	for _, key := range keys {
		if o[key] != nil {
			return o[key]
		}
	}
	return nil
}

// childrenOf gives what a node of rich text holds, by the names that content systems use for it.
func childrenOf(node metadata.Object) any {
	return firstOf(node, "html", "rendered", "text", "value", "content",
		"children", "blocks", "items", "body", "json", "data", "root")
}

// writeBlocks writes a text, or a tree of rich text, as HTML.
func writeBlocks(out *strings.Builder, value any, depth int) {
	if depth > maxDataDepth {
		return
	}
	switch value := value.(type) {
	case string:
		out.WriteString(asMarkup(value))
	case []any:
		for _, item := range value {
			writeBlocks(out, item, depth+1)
		}
	case metadata.Object:
		name, _ := firstOf(value, "nodeType", "type", "_type", "__typename").(string)
		name = strings.ToLower(name)
		children := childrenOf(value)
		_, isText := children.(string)
		switch {
		case textutil.ContainsAny(name, "image", "video", "embed", "related", "promo", "advert", "gallery") ||
			name == "ad":
		case strings.Contains(name, "head"):
			writeLine(out, "h2", children, depth)
		case !isText && (strings.Contains(name, "paragraph") || name == "block" || name == "p"):
			writeLine(out, "p", children, depth)
		default:
			writeBlocks(out, children, depth+1)
		}
	}
}

func writeLine(out *strings.Builder, tag string, value any, depth int) {
	out.WriteString("<" + tag + ">")
	writeSpans(out, value, depth+1)
	out.WriteString("</" + tag + ">")
}

func writeSpans(out *strings.Builder, value any, depth int) {
	if depth > maxDataDepth {
		return
	}
	switch value := value.(type) {
	case string:
		if !strings.Contains(value, "</") {
			value = html.EscapeString(value)
		}
		out.WriteString(value)
	case []any:
		for _, item := range value {
			writeSpans(out, item, depth+1)
		}
	case metadata.Object:
		writeSpans(out, childrenOf(value), depth+1)
	}
}
