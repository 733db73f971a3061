package harvest

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
)

// callClassifier names the revision's model, and sends it only if the process asks for it.
// A model that another classifier has fitted is left out.
func (h *Harvester) callClassifier(
	ctx context.Context, p *pluginhost.Process, request *pluginv1.ClassifyRequest, revision *pluginv1.TopicRevision,
) (*pluginv1.ClassifyResponse, error) {
	request.Revision = job.WithoutModelData(revision)
	if revision.GetModel() != nil && !proto.Equal(revision.GetModel().GetClassifier(), p.Info) {
		request.Revision.Model = nil
	}
	reply, err := p.Classifier.Classify(ctx, request)
	if reply.GetNeedsModel() { // so do all the pages in its batch, and one copy of the model will do for them
		if h.sendingModel.TryLock() {
			defer h.sendingModel.Unlock()
		} else {
			h.sendingModel.RLock()
			reply, err = p.Classifier.Classify(ctx, request)
			h.sendingModel.RUnlock()
		}
	}
	if reply.GetNeedsModel() {
		request.Revision = revision
		reply, err = p.Classifier.Classify(ctx, request)
	}
	if reply.GetNeedsModel() {
		return nil, errors.New("it asks again for the model that it was given")
	}
	return reply, err
}
