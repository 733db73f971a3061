package pluginhost

import (
	"context"
	"os"

	"google.golang.org/grpc"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// batchingExtractor turns concurrent calls of Extract into calls of ExtractBatch.
type batchingExtractor struct {
	pluginv1.ExtractorServiceClient
	batcher batcher[*pluginv1.ExtractRequest, *pluginv1.ExtractResponse]
	// pages is the file that the plugin has mapped, or nil. It spares a document six copies on its way through gRPC.
	pages *os.File
}

func newBatchingExtractor(client pluginv1.ExtractorServiceClient, pages *os.File) *batchingExtractor {
	e := &batchingExtractor{ExtractorServiceClient: client, pages: pages}
	e.batcher.sendBatch = e.sendBatch
	return e
}

func (e *batchingExtractor) Extract(
	ctx context.Context, request *pluginv1.ExtractRequest, _ ...grpc.CallOption,
) (*pluginv1.ExtractResponse, error) {
	return e.batcher.call(ctx, request, len(request.GetHtml()), e.ExtractorServiceClient.Extract)
}

func (e *batchingExtractor) sendBatch(
	ctx context.Context, requests []*pluginv1.ExtractRequest,
) ([]*pluginv1.ExtractResponse, error) {
	reply, err := e.ExtractBatch(ctx, e.share(requests))
	if err != nil && ctx.Err() != nil { // the plugin may go on reading these documents
		e.pages = nil
	}
	return reply.GetResponses(), err
}

// share moves the documents into the shared file if it can.
func (e *batchingExtractor) share(requests []*pluginv1.ExtractRequest) *pluginv1.ExtractBatchRequest {
	inline, shared := &pluginv1.ExtractBatchRequest{Requests: requests}, &pluginv1.ExtractBatchRequest{}
	offset := 0
	for _, request := range requests {
		html := request.GetHtml()
		if e.pages == nil || offset+len(html) > pluginv1.PagesBytes {
			return inline
		}
		if _, err := e.pages.WriteAt(html, int64(offset)); err != nil {
			return inline
		}
		offset += len(html)
		shared.SharedSizes = append(shared.SharedSizes, uint32(len(html)))
		shared.Requests = append(shared.Requests, withoutHTML(request))
	}
	return shared
}

func withoutHTML(request *pluginv1.ExtractRequest) *pluginv1.ExtractRequest {
	bare := &pluginv1.ExtractRequest{}
	for field, value := range request.ProtoReflect().Range {
		bare.ProtoReflect().Set(field, value)
	}
	bare.Html = nil
	return bare
}

// batchingClassifier turns concurrent calls of Classify into calls of ClassifyBatch.
type batchingClassifier struct {
	pluginv1.ClassifierServiceClient
	batcher batcher[*pluginv1.ClassifyRequest, *pluginv1.ClassifyResponse]
}

func newBatchingClassifier(client pluginv1.ClassifierServiceClient) *batchingClassifier {
	c := &batchingClassifier{ClassifierServiceClient: client}
	c.batcher.sendBatch = c.sendBatch
	return c
}

func (c *batchingClassifier) Classify(
	ctx context.Context, request *pluginv1.ClassifyRequest, _ ...grpc.CallOption,
) (*pluginv1.ClassifyResponse, error) {
	bytes := len(request.GetDocument().GetText()) + len(request.GetRevision().GetModel().GetData())
	return c.batcher.call(ctx, request, bytes, c.ClassifierServiceClient.Classify)
}

func (c *batchingClassifier) sendBatch(
	ctx context.Context, requests []*pluginv1.ClassifyRequest,
) ([]*pluginv1.ClassifyResponse, error) {
	reply, err := c.ClassifyBatch(ctx, &pluginv1.ClassifyBatchRequest{Requests: requests})
	return reply.GetResponses(), err
}
