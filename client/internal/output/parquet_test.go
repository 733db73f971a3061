package output

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func parquetOf(t *testing.T, example proto.Message, results ...proto.Message) *parquet.File {
	var out bytes.Buffer
	w := NewParquetWriter(&out, example)
	for _, result := range results {
		if err := w.Write(result); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestParquetKeepsTimesListsAndNulls(t *testing.T) {
	published := time.Date(2024, 3, 1, 10, 0, 0, 5000, time.UTC)
	file := parquetOf(t, &furrowv1.Article{}, &furrowv1.Article{
		Id: "1", Authors: []string{"A", "B"}, PublishedAt: timestamppb.New(published), Relevance: 0.5,
		Labels:         map[string]string{"region": "north"},
		ScoreBreakdown: []*furrowv1.ScorePart{{Label: "wheat", Points: 2}},
	}, &furrowv1.Article{Id: "2"})
	type part struct {
		Label  string  `parquet:"label"`
		Points float64 `parquet:"points"`
	}
	type row struct {
		ID        string            `parquet:"id"`
		Authors   []string          `parquet:"authors,list"`
		Published *int64            `parquet:"published_at,optional"`
		Relevance float64           `parquet:"relevance"`
		Parts     []part            `parquet:"score_breakdown,list"`
		Labels    map[string]string `parquet:"labels"`
	}
	rows, err := parquet.Read[row](file, file.Size())
	if err != nil || len(rows) != 2 {
		t.Fatal(rows, err)
	}
	if got := fmt.Sprint(rows[0].Authors, rows[0].Relevance, rows[0].Parts, rows[0].Labels, rows[1]); got != "[A B] 0.5 [{wheat 2}] map[region:north] {2 [] <nil> 0 [] map[]}" {
		t.Errorf("got %s", got)
	}
	if *rows[0].Published != published.UnixMicro() {
		t.Errorf("published at %d", *rows[0].Published)
	}
	if schema := file.Schema().String(); !strings.Contains(schema, "optional int64 published_at (TIMESTAMP(isAdjustedToUTC=true,unit=MICROS))") ||
		file.Schema().Fields()[0].Name() != "id" {
		t.Errorf("schema: %s", schema)
	}
}

func TestParquetIsWrittenARowGroupAtATime(t *testing.T) {
	large := &furrowv1.Article{Text: strings.Repeat("x", rowGroupBytes/2)}
	if groups := len(parquetOf(t, large, large, large, large).RowGroups()); groups != 2 {
		t.Errorf("%d row groups", groups)
	}
}

func TestParquetTakesEveryKindOfExport(t *testing.T) {
	for _, example := range []proto.Message{&furrowv1.ArticleScore{}, &furrowv1.Usage{}, &furrowv1.Edge{}} {
		if parquetOf(t, example).NumRows() != 0 || parquetOf(t, example, example).NumRows() != 1 {
			t.Errorf("%T has the wrong number of rows", example)
		}
	}
}
