package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestInputOfTheWrongKindGetsOneMessage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ command, input, want string }{
		{"extract", "<!doctype html>\n<html>\n<p>Hay\n", "furrow extract FILE.html"},
		{"classify", "<html>\n<p>Hay\n", "furrow extract FILE.html"},
		{"extract", "[\n  {\n    \"html\": \"<p>Hay\"\n  }\n]\n", "jq -c"},
		{"classify", `[{"text": "Hay"},` + "\n" + `{"text": "Rye"}]`, "jq -c"},
		{"classify", `{"headline": "Hay", "body": "The hay is in."}`, `rename "body" to "text"`},
	} {
		cmd := command(t, "furrow", c.command, "-")
		cmd.Stdin = strings.NewReader(c.input)
		r := finish(cmd)
		equal(t, "exit status", r.code, 1)
		equal(t, "complaints in "+r.stderr, strings.Count(r.stderr, "line 1")+strings.Count(r.stderr, "line 2"), 1)
		equal(t, "lines out", strings.Count(r.stdout, "\n"), 1)
		contains(t, r.stderr, c.want)
	}
	body := writeFile(t, "x.jsonl", `{"headline": "Hay", "body": "In."}`)
	contains(t, fails(t, "topic", "train", "--good", body, "--bad", body), `rename "body"`)
}

func TestAnExportIsNotWrittenUnderAnotherFormatsEnding(t *testing.T) {
	db, folder := crawledFarm(t), t.TempDir()
	contains(t, fails(t, "export", "--db", db, "-o", filepath.Join(folder, "a.XLSX")), "does not write .xlsx", ".csv")
	contains(t, furrow(t, "export", "--db", db, "-o", filepath.Join(folder, "a.new")).stderr, "writing jsonl")
	furrow(t, "export", "--db", db, "--format", "csv", "-o", filepath.Join(folder, "a.xls"))
}
