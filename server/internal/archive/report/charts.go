package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const maxBars = 12

// bar is one row of a chart. Width is in percent of the longest.
type bar struct {
	Label string
	Count int64
	Width int
}

func scaled(bars []bar) []bar {
	longest := int64(1)
	for _, b := range bars {
		longest = max(longest, b.Count)
	}
	for i := range bars {
		bars[i].Width = int((100*bars[i].Count + longest - 1) / longest)
	}
	return bars
}

// largest puts what does not fit into one last bar.
func largest(counts map[string]int64) (bars []bar) {
	for label, count := range counts {
		bars = append(bars, bar{Label: label, Count: count})
	}
	slices.SortFunc(bars, func(a, b bar) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(a.Label, b.Label))
	})
	if len(bars) > maxBars {
		others := bar{Label: fmt.Sprint(len(bars)-maxBars+1, " others")}
		for _, b := range bars[maxBars-1:] {
			others.Count += b.Count
		}
		bars = append(bars[:maxBars-1], others)
	}
	return scaled(bars)
}

// histogram has up to ten bars, each as wide as a round number.
func histogram(values []float64) []bar {
	if len(values) == 0 {
		return nil
	}
	least, most, step := slices.Min(values), slices.Max(values), 1.0
	for i := 0; math.Floor(most/step)-math.Floor(least/step) >= 10; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	first := math.Floor(least / step)
	bars := make([]bar, int(math.Floor(most/step)-first)+1)
	for i := range bars {
		from := (first + float64(i)) * step
		bars[i].Label = fmt.Sprintf("%g to under %g", from, from+step)
		if step == 1 {
			bars[i].Label = fmt.Sprint(from)
		}
	}
	for _, value := range values {
		bars[int(math.Floor(value/step)-first)].Count++
	}
	return scaled(bars)
}

func rejections(tallies []*furrowv1.ReasonCount) []bar {
	counts := map[string]int64{}
	for _, t := range tallies {
		if t.GetReason() != furrowv1.Reason_REASON_DELIVERED && t.GetReason() != furrowv1.Reason_REASON_WAITING {
			counts[inWords(t.GetReason())] = t.GetCount()
		}
	}
	return largest(counts)
}

func inWords(value fmt.Stringer) string {
	return strings.ToLower(strings.NewReplacer("REASON_", "", "CRAWL_STATE_", "", "_", " ").Replace(value.String()))
}

func functions() template.FuncMap {
	return template.FuncMap{
		"words":   inWords,
		"join":    strings.Join,
		"percent": func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"day":     func(t time.Time) string { return t.UTC().Format("2 January 2006") },
		"number":  units.Number,
		"bytes": func(n int64) string {
			unit := min(int(math.Log(float64(max(n, 1)))/math.Log(1000)), 4)
			names := [...]string{"B", "kB", "MB", "GB", "TB"}
			return fmt.Sprintf("%.3g %s", float64(n)/math.Pow(1000, float64(unit)), names[unit])
		},
		"time": func(d time.Duration) string {
			return d.Round(time.Duration(math.Pow(10, min(max(math.Floor(math.Log10(float64(d)))-2, 3), 9)))).String()
		},
	}
}
