package ui

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// TestNoAdviceNamesAFlagOrACommand reads every string of the packages whose words reach the pages.
func TestNoAdviceNamesAFlagOrACommand(t *testing.T) {
	checked := 0
	for _, name := range []string{
		"crawl", "reason", "page/admission", "settings", "crawl/learning", "web/fetch", "web/render", "page/sources",
	} {
		paths, _ := filepath.Glob("../../" + name + "/*.go")
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				literal, isLiteral := node.(*ast.BasicLit)
				if !isLiteral || strings.HasSuffix(path, "_test.go") {
					continue
				}
				text, _ := strconv.Unquote(literal.Value)
				if !strings.Contains(text, " --") && !strings.Contains(text, "`furrow") {
					continue
				}
				checked++
				plain := inPlainWords(text)
				if strings.Contains(plain, " --") || strings.Contains(plain, "`furrow") {
					t.Errorf("%s: %q", path, plain)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no advice was found")
	}
}

func TestFlagsBecomeTheLabelsOfSettings(t *testing.T) {
	for given, want := range map[string]string{
		"URLs lie beyond --max-depth (3)":        "URLs lie beyond the setting “Most links from a starting page” (3)",
		"seed http://xn--bcher-kva.test/--since": "seed http://xn--bcher-kva.test/--since",
	} {
		if got := inPlainWords(given); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProblemsNameTheirInputAndKeepURLsAsTheyAre(t *testing.T) {
	for want, err := range map[string]error{
		"Search: a bracket is open.":          invalidField("filter.match", "a bracket is open"),
		"Must also match: a bracket is open.": invalidField("match", "a bracket is open"),
		"https://a.test/ is no seed.":         invalid("https://a.test/ is no seed"),
		"Gone.":                               invalid("gone."),
	} {
		if got := problemOf(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
