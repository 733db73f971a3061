package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// chart is a row of bars in a box that is one unit wide for each and 100 high. Its labels are HTML, and so keep
// their size on a phone.
type chart struct {
	Bars []bar
	// Top labels the height of the box, and From and To its ends.
	Top, From, To string
	// Period is the time that one bar stands for.
	Period string
	// Summary stands in for the picture.
	Summary string
}

type bar struct {
	Y, Height float64
	Title     string
}

// newChart draws a value for each of a timeline's periods, and puts each in words with format.
func newChart(
	timeline *furrowv1.GetTimelineResponse, values []float64, top float64, format func(float64) string,
) chart {
	period := timeline.GetPeriod().AsDuration()
	layout := "2 Jan, 15:04 UTC"
	switch {
	case period < time.Minute:
		layout = "2 Jan, 15:04:05 UTC"
	case period >= 24*time.Hour:
		layout = "2 Jan 2006"
	}
	startOf := func(i int) string { return timeline.GetStart().AsTime().Add(time.Duration(i) * period).Format(layout) }
	c := chart{Top: format(top), From: startOf(0), To: startOf(len(values))}
	c.Period = strings.TrimPrefix(length(period), "1 ")
	said := make([]string, len(values))
	for i, value := range values {
		height := float64(int(1000*value/top)) / 10
		said[i] = format(value)
		c.Bars = append(c.Bars, bar{Y: 100 - height, Height: height, Title: startOf(i) + ": " + said[i]})
	}
	c.Summary = fmt.Sprintf("Every %s from %s: %s", length(period), c.From, strings.Join(said, ", "))
	return c
}

func articlesChart(timeline *furrowv1.GetTimelineResponse, counts []int64) chart {
	values := make([]float64, len(counts))
	for i, n := range counts {
		values[i] = float64(n)
	}
	format := func(n float64) string { return units.Number(int64(n)) }
	return newChart(timeline, values, max(1, slices.Max(values)), format)
}

// trendChart takes a count for each day, and joins whole weeks of them if they are too many to draw.
func trendChart(days []*furrowv1.TrendPeriod) chart {
	const mostBars = 90
	daysInBar := 1
	if len(days) > mostBars {
		daysInBar = 7 * (1 + (len(days)-1)/(7*mostBars))
	}
	counts := make([]int64, 1+(len(days)-1)/daysInBar)
	for i, day := range days {
		counts[i/daysInBar] += int64(day.GetArticles())
	}
	period := time.Duration(daysInBar) * 24 * time.Hour
	c := articlesChart(&furrowv1.GetTimelineResponse{Start: days[0].GetStart(), Period: durationpb.New(period)}, counts)
	c.To = day(days[len(days)-1].GetStart())
	return c
}

func harvestChart(timeline *furrowv1.GetTimelineResponse) chart {
	rates := make([]float64, len(timeline.GetPages()))
	for i, pages := range timeline.GetPages() {
		rates[i] = min(1, float64(timeline.GetArticles()[i])/float64(max(pages, 1)))
	}
	return newChart(timeline, rates, 1, percent)
}
