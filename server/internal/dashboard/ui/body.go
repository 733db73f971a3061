package ui

import (
	"bytes"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// cellSeparator stands between the cells of a table's row in an article's plain text.
const cellSeparator = " | "

// bodyOf is an article's text as HTML. Its Markdown, if it has any, also has links and emphasis.
func bodyOf(article *furrowv1.Article) (template.HTML, error) {
	if article.GetMarkdown() == "" {
		return template.HTML(plainBody(article.GetText(), article.GetLineKinds())), nil
	}
	// By default goldmark leaves out raw HTML, and links that would run a script.
	markdown, source := goldmark.New(goldmark.WithExtensions(extension.Table)), []byte(article.GetMarkdown())
	document := markdown.Parser().Parse(text.NewReader(source))
	removePictures(document)
	var out bytes.Buffer
	if err := markdown.Renderer().Render(&out, source, document); err != nil {
		return "", fmt.Errorf("render the article: %w", err)
	}
	return template.HTML(out.String()), nil
}

// removePictures keeps the page from asking other sites for them.
func removePictures(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		if node.Kind() == ast.KindImage {
			parent.RemoveChild(parent, node)
		} else {
			removePictures(node)
		}
		node = next
	}
}

// plainBody makes a paragraph, heading or list item of each line, and a table of two or more lines that have cells.
func plainBody(plain, kinds string) string {
	lines := strings.Split(template.HTMLEscapeString(plain), "\n")
	kinds += strings.Repeat("p", len(lines))
	var out strings.Builder
	for len(lines) > 0 {
		taken := slices.IndexFunc(lines, func(line string) bool { return !strings.Contains(line, cellSeparator) })
		if taken < 0 {
			taken = len(lines)
		}
		switch {
		case kinds[0] == 'l':
			taken = min(len(kinds)-len(strings.TrimLeft(kinds, "l")), len(lines))
			out.WriteString("<ul><li>" + strings.Join(lines[:taken], "</li><li>") + "</li></ul>")
		case kinds[0] == 'h':
			taken = 1
			out.WriteString("<h2>" + lines[0] + "</h2>")
		case taken < 2:
			taken = 1
			out.WriteString("<p>" + lines[0] + "</p>")
		default:
			rows := strings.Join(lines[:taken], "</td></tr><tr><td>")
			cells := strings.ReplaceAll(rows, cellSeparator, "</td><td>")
			out.WriteString("<table><tr><td>" + cells + "</td></tr></table>")
		}
		lines, kinds = lines[taken:], kinds[taken:]
	}
	return out.String()
}
