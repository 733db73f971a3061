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

// bodyOf is an article's text as HTML. Only its Markdown tells headings and lists from paragraphs.
func bodyOf(article *furrowv1.Article) (template.HTML, error) {
	if article.GetMarkdown() == "" {
		return template.HTML(plainBody(article.GetText())), nil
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

// plainBody makes a paragraph of each line, and a table of two or more lines that have cells.
func plainBody(plain string) string {
	var out strings.Builder
	for lines := strings.Split(template.HTMLEscapeString(plain), "\n"); len(lines) > 0; {
		rows := slices.IndexFunc(lines, func(line string) bool { return !strings.Contains(line, cellSeparator) })
		if rows < 0 {
			rows = len(lines)
		}
		if rows < 2 {
			out.WriteString("<p>" + lines[0] + "</p>")
			lines = lines[1:]
			continue
		}
		out.WriteString("<table>")
		for _, row := range lines[:rows] {
			out.WriteString("<tr><td>" + strings.ReplaceAll(row, cellSeparator, "</td><td>") + "</td></tr>")
		}
		out.WriteString("</table>")
		lines = lines[rows:]
	}
	return out.String()
}
