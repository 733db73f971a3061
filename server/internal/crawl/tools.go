package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/fetch"
	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/weburl"
)

// Extract runs an extractor over one document, outside any crawl.
func (m *Manager) Extract(ctx context.Context, req *furrowv1.ExtractRequest) (*furrowv1.Page, error) {
	var address weburl.URL
	request := &pluginv1.ExtractRequest{Html: []byte(req.GetHtml()), Markdown: req.GetMarkdown()}
	if req.GetDocument() == nil {
		return nil, Invalid("html", "give html or content")
	}
	if req.GetContent() != nil {
		request.Html = fetch.Decode(req.GetContent(), "")
	}
	if req.GetUrl() != "" {
		var err error
		if address, err = ParseAddress("url", req.GetUrl()); err != nil {
			return nil, err
		}
		request.Url = address.String()
	}
	settings, err := validate(&furrowv1.CrawlSettings{TopicFile: req.GetTopicFile(), Extractor: &req.Extractor})
	if err != nil {
		return nil, err
	}
	var reply *pluginv1.ExtractResponse
	err = m.callShared(ctx, extractorSlot, settings, func(ctx context.Context, p *pluginhost.Process) (err error) {
		reply, err = p.Extractor.Extract(ctx, request)
		return err
	})
	page := cmp.Or(reply.GetPage(), &furrowv1.Page{})
	links := job.ResolveLinks(address, reply.GetBaseUrl(), page.GetLinks())
	page.Url, page.Links = req.GetUrl(), nil
	for _, link := range links {
		link.Url = link.Address.String()
		page.Links = append(page.Links, link.Link)
	}
	return page, err
}

// Classify runs a classifier over one text, outside any crawl.
func (m *Manager) Classify(ctx context.Context, req *furrowv1.ClassifyRequest) (verdict *furrowv1.Verdict, err error) {
	settings, err := validate(&furrowv1.CrawlSettings{Topic: req.GetTopic(), TopicFile: req.GetTopicFile(), Keywords: req.GetKeywords(), Classifier: &req.Classifier})
	if err != nil {
		return nil, err
	}
	err = m.callShared(ctx, classifierSlot, settings, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Classify(ctx, &pluginv1.ClassifyRequest{
			Document:      &furrowv1.Document{Headline: req.GetHeadline(), Text: req.GetText()},
			ProcessedText: req.GetProcessedText(),
		})
		verdict = reply.GetVerdict()
		return err
	})
	return verdict, err
}

// DraftTopic has a classifier write a topic file for some keywords.
func (m *Manager) DraftTopic(ctx context.Context, req *furrowv1.DraftTopicRequest) (*furrowv1.DraftTopicResponse, error) {
	settings, err := validate(&furrowv1.CrawlSettings{Name: req.GetName(), Seeds: req.GetSeeds(), Keywords: req.GetKeywords(), Classifier: &req.Classifier})
	if err = cmp.Or(err, check(len(req.GetKeywords()) > 0, "keywords", "give at least one")); err != nil {
		return nil, err
	}
	draft := &furrowv1.DraftTopicResponse{}
	return draft, m.callShared(ctx, classifierSlot, settings, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Draft(ctx, &pluginv1.DraftRequest{Name: settings.GetName(), Seeds: settings.GetSeeds()})
		draft.TopicFile, draft.Notices = reply.GetTopicFile(), p.Topic.GetNotices()
		return err
	})
}

// leastExamples of each kind leave some to learn from while others are held out.
const leastExamples = 3

// TrainTopic has a classifier fit a topic to examples.
func (m *Manager) TrainTopic(ctx context.Context, req *furrowv1.TrainTopicRequest) (training *furrowv1.Training, err error) {
	settings, err := validate(&furrowv1.CrawlSettings{Topic: req.GetTopic(), TopicFile: req.GetTopicFile(), Keywords: req.GetKeywords(), Classifier: &req.Classifier})
	enough := func(field string, examples []*furrowv1.Document) error {
		return check(len(examples) >= leastExamples, field, "give at least %d examples, not %d", leastExamples, len(examples))
	}
	if err = cmp.Or(err, enough("good", req.GetGood()), enough("bad", req.GetBad())); err != nil {
		return nil, err
	}
	err = m.callShared(ctx, classifierSlot, settings, func(ctx context.Context, p *pluginhost.Process) error {
		reply, err := p.Classifier.Train(ctx, &pluginv1.TrainRequest{Good: req.GetGood(), Bad: req.GetBad(), FromScratch: !hasTopic(settings)})
		training = reply.GetTraining()
		return err
	})
	return training, err
}

func (m *Manager) callShared(ctx context.Context, slot int, settings *furrowv1.CrawlSettings, work func(context.Context, *pluginhost.Process) error) error {
	spec, err := specOf(m.Plugins, slot, settings)
	if err != nil {
		return err
	}
	return blameTopic(m.Plugins.Call(ctx, spec, work), settings)
}

// ProcessedTexts has a crawl's classifier take the stop words out of some texts. Where it gives nothing, the short words go instead.
func (m *Manager) ProcessedTexts(ctx context.Context, record *store.Crawl, texts []*furrowv1.Document) []string {
	settings, err := m.db.Settings(record.ID)
	processed := make([]string, len(texts))
	for i, text := range texts {
		if err == nil || errors.Is(err, pluginhost.ErrPage) {
			err = m.callShared(ctx, classifierSlot, settings, func(ctx context.Context, p *pluginhost.Process) error {
				reply, err := p.Classifier.Classify(ctx, &pluginv1.ClassifyRequest{Document: text, ProcessedText: true})
				processed[i] = reply.GetVerdict().GetProcessedText()
				return err
			})
		}
		if processed[i] == "" {
			processed[i] = strings.Join(slices.DeleteFunc(strings.Fields(strings.ToLower(text.GetText())), func(word string) bool { return len(word) < 6 }), " ")
		}
	}
	return processed
}
