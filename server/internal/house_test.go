// Package internal has only the tests that hold the server's packages to their design.
package internal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// wings lists the top folders from the highest to the lowest.
var wings = []string{
	"daemon", "dashboard", "api", "crawl", "page", "archive", "plugin", "settings", "reason", "store", "web", "problem",
}

// eachFile parses the source, without its tests, and gives each file with the place of its wing in the list.
func eachFile(t *testing.T, check func(path string, wing int, file *ast.File)) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err == nil {
			check(path, wingOf(t, path), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wingOf(t *testing.T, path string) int {
	name, _, _ := strings.Cut(path, "/")
	if !slices.Contains(wings, name) {
		t.Fatalf("%s is in no wing: move it into one", path)
	}
	return slices.Index(wings, name)
}

func TestAWingImportsOnlyThoseBelowIt(t *testing.T) {
	eachFile(t, func(path string, wing int, file *ast.File) {
		for _, spec := range file.Imports {
			_, imported, isOurs := strings.Cut(strings.Trim(spec.Path.Value, `"`), "/server/internal/")
			if isOurs && wingOf(t, imported) < wing {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	})
}

func TestNothingBelowTheAPINamesAFlagOrACommand(t *testing.T) {
	// Other programs' command lines stand in backquotes.
	otherCommand := regexp.MustCompile("`[^f`][^`]*`")
	mention := regexp.MustCompile("(^|[\\s(`])--([a-z%]|$)|`furrowd? |“[A-Z][^”]*” (in|under) ")
	eachFile(t, func(path string, wing int, file *ast.File) {
		for node := range ast.Preorder(file) {
			literal, isLiteral := node.(*ast.BasicLit)
			if !isLiteral || wing <= slices.Index(wings, "api") {
				continue
			}
			text, _ := strconv.Unquote(literal.Value)
			if mention.MatchString(otherCommand.ReplaceAllString(text, "")) {
				t.Errorf("%s: %q: give the error a cause (see package problem), and word the mend above", path, text)
			}
		}
	})
}
