package output

import (
	"encoding/csv"
	"strings"
	"testing"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func written(format Format, articles ...*furrowv1.Article) string {
	var out strings.Builder
	w := NewWriter(&out, format, (*furrowv1.Article)(nil))
	for _, article := range articles {
		_ = w.Write(article)
	}
	_ = w.Close()
	return out.String()
}

func TestTextFromTheWebCannotDriveATerminal(t *testing.T) {
	const hostile = "a\x1b]0;x\x07\u009b2J\u202eb\r"
	for _, format := range []Format{Text, JSON, JSONL, CSV} {
		if got := written(format, &furrowv1.Article{Headline: hostile, Authors: []string{hostile}, Summary: hostile}); strings.ContainsFunc(got, isControl) {
			t.Errorf("%s: %q", format, got)
		}
	}
}

func TestCSVCellsAreNeverFormulas(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(CSV, &furrowv1.Article{Headline: "\t=SUM(A1)", Authors: []string{"@ann", "Bo"}, Text: "-1\n2", Score: -3}))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for i, column := range rows[0] {
		if want := map[string]string{"headline": "' =SUM(A1)", "authors": "'@ann; Bo", "text": "'-1\n2", "score": "-3"}[column]; want != "" && rows[1][i] != want {
			t.Errorf("%s = %q, want %q", column, rows[1][i], want)
		}
	}
}

func TestEmptyExportsAreStillValid(t *testing.T) {
	if json, table := written(JSON), written(CSV); json != "[]\n" || !strings.HasPrefix(table, "id,crawl,url,") {
		t.Errorf("JSON %q, CSV %q", json, table)
	}
}
