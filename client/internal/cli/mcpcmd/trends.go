package mcpcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const maxPeriods = 120

func trendsTool() *mcp.Tool {
	return &mcp.Tool{Name: "trends", Annotations: readOnly(), Description: "Count articles by their day, week or " +
		"month of publication in UTC, and list the words and names that are unusually frequent in the latest one."}
}

type trendsArguments struct {
	Query string `json:"query,omitempty" jsonschema:"only articles that match this, as in search"`
	By    string `json:"by,omitempty" jsonschema:"day (the default), week or month"`
	filter
}

type trendsReply struct {
	// Articles goes by the first day of each period. JSON has them in order.
	Articles map[string]int32 `json:"articles"`
	Rising   []risingTerm     `json:"rising,omitempty"`
	Note     string           `json:"note,omitempty"`
}

type risingTerm struct {
	Term     string   `json:"term"`
	Articles int32    `json:"articles"`
	Expected float64  `json:"expected"`
	Example  citation `json:"example,omitzero"`
}

func trends(ctx context.Context, c *client.Client, in trendsArguments) (*trendsReply, error) {
	filter, err := in.message(in.Query)
	if err != nil {
		return nil, err
	}
	by := furrowv1.TrendUnit_value["TREND_UNIT_"+strings.ToUpper(cmp.Or(in.By, "day"))]
	if by == 0 {
		return nil, errors.New("by: expected day, week or month")
	}
	got, err := c.GetTrends(ctx, &furrowv1.GetTrendsRequest{
		Filter: filter, By: furrowv1.TrendUnit(by), Rising: defaultItems,
	})
	reply, periods := &trendsReply{Articles: map[string]int32{}}, got.GetPeriods()
	switch {
	case len(periods) == 0:
		reply.Note = noArticle
	case len(periods) > maxPeriods:
		const note = "These are the last %d of %d periods. For earlier ones, give until, or a longer period as by."
		reply.Note = fmt.Sprintf(note, maxPeriods, len(periods))
		periods = periods[len(periods)-maxPeriods:]
	}
	for _, period := range periods {
		reply.Articles[day(period.GetStart())] = period.GetArticles()
	}
	for _, r := range got.GetRising() {
		reply.Rising = append(reply.Rising, risingTerm{
			Term: clip(r.GetTerm()), Articles: r.GetArticles(), Expected: math.Round(r.GetExpected()*10) / 10,
			Example: cite(r.GetStory().GetArticle()),
		})
	}
	return reply, err
}
