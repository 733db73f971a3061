// Package tools runs a plugin once, outside any crawl.
package tools

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/plugin/pluginset"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Tools share the host's pool of plugin processes.
type Tools struct {
	Plugins *pluginhost.Host
}

type work = func(context.Context, *pluginhost.Process) error

// call validates the settings that choose the plugin and its topic, and has the plugin do some work.
func (t Tools) call(ctx context.Context, role pluginset.Role, given *furrowv1.CrawlSettings, do work) error {
	valid, err := settings.Validate(given)
	if err != nil {
		return err
	}
	spec, err := pluginset.Spec(t.Plugins, role, valid)
	if err != nil {
		return err
	}
	return pluginset.BlameRequest(t.Plugins.Call(ctx, spec, do), valid)
}

// Extract runs an extractor over one document, as if that had been fetched at the given time.
func (t Tools) Extract(ctx context.Context, req *furrowv1.ExtractRequest, now time.Time) (*furrowv1.Page, error) {
	if req.GetDocument() == nil {
		return nil, settings.Invalid("html", "give html or content")
	}
	request := &pluginv1.ExtractRequest{
		Html:      []byte(req.GetHtml()),
		Markdown:  req.GetMarkdown(),
		FetchedAt: timestamppb.New(now),
	}
	if req.GetContent() != nil {
		request.Html = fetch.Decode(req.GetContent(), "")
	}
	var url weburl.URL
	if req.GetUrl() != "" {
		parsed, err := settings.ParseURL("url", req.GetUrl())
		if err != nil {
			return nil, err
		}
		url, request.Url = parsed, parsed.String()
	}
	var reply *pluginv1.ExtractResponse
	choice := &furrowv1.CrawlSettings{TopicFile: req.GetTopicFile(), Extractor: &req.Extractor}
	err := t.call(ctx, pluginset.Extractor, choice, func(ctx context.Context, p *pluginhost.Process) (err error) {
		reply, err = p.Extractor.Extract(ctx, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	page := cmp.Or(reply.GetPage(), &furrowv1.Page{})
	resolver, links := weburl.NewLinkResolver(url, reply.GetBaseUrl()), page.GetLinks()
	page.Url, page.Links = req.GetUrl(), nil
	for _, link := range links {
		if target, leadsOn := resolver.Target(link.GetUrl()); leadsOn {
			link.Url = target.String()
			page.Links = append(page.Links, link)
		}
	}
	return page, nil
}
