package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	sentence = "Wheat and cattle prices rose again this week, as farmers finished a wet harvest. "
	oddText  = "\x00<\uFEFF農業 🐄 </p></html><"
	// largeCount sentences are over gRPC's default limit of 4 MiB.
	largeCount = 60_000
)

// ask sends a plugin one text in the way of its kind, and checks the ranges in the reply.
type ask func(ctx context.Context, s *subject, text string) (proto.Message, error)

func rulesOf(kind furrowv1.PluginKind) []rule {
	switch kind {
	case furrowv1.PluginKind_PLUGIN_KIND_EXTRACTOR:
		return append(commonRules(extract), isPure(extract), takesBatches(extractsBatches))
	case furrowv1.PluginKind_PLUGIN_KIND_CLASSIFIER:
		return slices.Concat(commonRules(classify), []rule{isPure(classify), takesBatches(classifiesBatch)}, fitRules())
	case furrowv1.PluginKind_PLUGIN_KIND_SCORER:
		return append(commonRules(score), takesBatches(scoresBatch),
			rule{"takes its saved state back in a new process", restoresState})
	default:
		return nil
	}
}

func commonRules(send ask) []rule {
	survives := func(texts ...string) func(context.Context, *subject) error {
		return func(ctx context.Context, s *subject) error {
			for _, text := range texts {
				// It may refuse such a page, but not crash, hang, or have gRPC refuse it.
				_, err := send(ctx, s, text)
				if code := status.Code(err); code != codes.OK && code != codes.InvalidArgument {
					return err
				}
			}
			return nil
		}
	}
	return []rule{
		{"answers an ordinary page within the ranges", func(ctx context.Context, s *subject) error {
			_, err := send(ctx, s, strings.Repeat(sentence, 8))
			return err
		}},
		{"gets through empty and odd input", survives("", oddText, strings.Repeat("<div>", 2000))},
		{"takes a message over 4 MiB", survives(strings.Repeat(sentence, largeCount))},
	}
}

func isPure(send ask) rule {
	return rule{"gives the same answer for the same input, also at once", func(ctx context.Context, s *subject) error {
		var replies [8]proto.Message
		var group errgroup.Group
		for i := range replies {
			group.Go(func() (err error) {
				replies[i], err = send(ctx, s, strings.Repeat(sentence, 5+i%2))
				return err
			})
		}
		err := group.Wait()
		for i := 2; i < len(replies) && err == nil; i++ {
			if !proto.Equal(replies[i], replies[i-2]) {
				err = fmt.Errorf("one reply was %.300v and another %.300v", replies[i-2], replies[i])
			}
		}
		return err
	}}
}

func extractRequest(text string) *pluginv1.ExtractRequest {
	html := "<!doctype html><title>Prices rise</title><article><h1>Prices rise</h1><p>" + text +
		`<a href="/more">More</a></article>`
	return &pluginv1.ExtractRequest{Url: "https://example.com/news", Html: []byte(html)}
}

func extract(ctx context.Context, s *subject, text string) (proto.Message, error) {
	reply, err := pluginv1.NewExtractorServiceClient(s.conn).Extract(ctx, extractRequest(text))
	if err == nil && reply.GetPage().GetKind() == furrowv1.PageKind_PAGE_KIND_UNSPECIFIED {
		err = errors.New("the page has no kind")
	}
	return reply, err
}

func classify(ctx context.Context, s *subject, text string) (proto.Message, error) {
	return sendClassify(ctx, s, &pluginv1.ClassifyRequest{Document: document(text)})
}

func sendClassify(ctx context.Context, s *subject, req *pluginv1.ClassifyRequest) (*pluginv1.ClassifyResponse, error) {
	reply, err := pluginv1.NewClassifierServiceClient(s.conn).Classify(ctx, req)
	if err == nil && len(reply.GetVerdict().GetMatchedSentences()) > 5 {
		err = errors.New("it gives more than five matched sentences")
	}
	return reply, cmp.Or(err, isUnit("relevance", reply.GetVerdict().GetRelevance()))
}

func document(text string) *furrowv1.Document {
	headline := text[:strings.IndexByte(text+".", '.')]
	return &furrowv1.Document{Url: "https://example.com/news", Headline: headline, Text: text}
}

func isUnit(what string, x float64) error {
	if x >= 0 && x <= 1 {
		return nil
	}
	return fmt.Errorf("a %s of %v is not from 0 to 1", what, x)
}

func scoreRequest(text string) *pluginv1.ScoreRequest {
	seed := &pluginv1.Candidate{Url: "https://example.com/"}
	link := &pluginv1.Candidate{Url: "https://example.com/wheat", Depth: 1, Inlinks: 1, Sightings: []*pluginv1.Sighting{
		{Anchor: "Wheat prices rise", ParentUrl: seed.GetUrl(), Place: furrowv1.LinkPlace_LINK_PLACE_CONTENT},
	}}
	return &pluginv1.ScoreRequest{
		Outcomes: []*pluginv1.Outcome{{
			Candidate: link,
			Reason:    furrowv1.Reason_REASON_DELIVERED,
			Relevance: 1,
			Text:      text,
		}},
		Candidates: []*pluginv1.Candidate{seed, link},
		Article:    &pluginv1.Article{Document: document(text), Now: timestamppb.Now()},
	}
}

func score(ctx context.Context, s *subject, text string) (proto.Message, error) {
	request := scoreRequest(text)
	reply, err := pluginv1.NewScorerServiceClient(s.conn).Score(ctx, request)
	return reply, cmp.Or(err, checkPriorities(request, reply))
}

func checkPriorities(request *pluginv1.ScoreRequest, reply *pluginv1.ScoreResponse) (err error) {
	if got, want := len(reply.GetPriorities()), len(request.GetCandidates()); got != want {
		return fmt.Errorf("it gives %d priorities for %d candidates", got, want)
	}
	for _, priority := range reply.GetPriorities() {
		err = cmp.Or(err, isUnit("priority", priority))
	}
	return err
}

// restoresState is also met by a scorer that keeps no state.
func restoresState(ctx context.Context, s *subject) error {
	saved, err := pluginv1.NewScorerServiceClient(s.conn).SaveState(ctx, &pluginv1.SaveStateRequest{})
	if status.Code(err) == codes.Unimplemented {
		return nil
	}
	if err != nil {
		return err
	}
	return s.withNewProcess(ctx, func(next *subject) error {
		request := &pluginv1.RestoreStateRequest{State: saved.GetState()}
		if _, err := pluginv1.NewScorerServiceClient(next.conn).RestoreState(ctx, request); err != nil {
			return err
		}
		_, err := score(ctx, next, sentence)
		return err
	})
}
