package ui

import (
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

type progressPage struct {
	Articles, Harvest chart
	Elapsed           string
	Consumers         []*furrowv1.Consumer
}

func showProgress(r *request) error {
	timeline, err := r.api.GetTimeline(r.ctx, &furrowv1.GetTimelineRequest{Crawl: r.crawl.GetName()})
	if err != nil {
		return err
	}
	consumers, err := r.api.ListConsumers(r.ctx, &furrowv1.ListConsumersRequest{PageSize: apiPageSize})
	if err != nil {
		return err
	}
	shown := &progressPage{
		Consumers: consumers.GetConsumers(),
		Articles:  articlesChart(timeline, timeline.GetArticles()),
		Harvest:   harvestChart(timeline),
		Elapsed:   length(r.crawl.GetProgress().GetElapsed().AsDuration()),
	}
	return r.render(&page{Name: "progress", Tab: "progress", Title: "Progress", Data: shown, Poll: r.here()})
}
