package analysis

import (
	"strings"
	"testing"
)

var report = strings.Repeat(`The harvest began a week early this year, growers in the valley said on Monday. Prices for
bulk wine have fallen by 12% since March, and some of the smaller cellars can't find a buyer at all. "We will pick what
we can sell," said Mr. Okafor, who chairs the co-operative. `, 20)

func BenchmarkTokens(b *testing.B) {
	analyzer, buffer := &Analyzer{}, &Buffer{}
	b.SetBytes(int64(len(report)))
	for b.Loop() {
		buffer.Reset()
		buffer.Tokens(analyzer, report, "en")
	}
}

func BenchmarkSentences(b *testing.B) {
	b.SetBytes(int64(len(report)))
	for b.Loop() {
		Sentences(report)
	}
}
