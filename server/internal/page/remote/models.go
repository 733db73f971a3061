package remote

import (
	"context"
	"fmt"
	"slices"
	"sync"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
)

// keptModels is how many models are kept, since leases given just before a new model still name an older model.
const keptModels = 3

// models holds the latest models that a queue's jobs have named.
// A job carries only its model's digest, and each worker fetches the data once.
type models []namedModel

type namedModel struct {
	id string
	// data is encoded on the coordinator, and plain on a worker.
	data []byte
}

func modelID(queue string, model *pluginv1.Model) string {
	return fmt.Sprintf("%s/%x", queue, model.GetDigest())
}

func (m models) find(id string) []byte {
	if i := slices.IndexFunc(m, func(named namedModel) bool { return named.id == id }); i >= 0 {
		return m[i].data
	}
	return nil
}

func (m models) with(id string, data []byte) models {
	return append(models{{id, data}}, m[:min(len(m), keptModels-1)]...)
}

// offer lets workers read a job's model. The dispatcher's lock is held.
func (q *Queue) offer(model *pluginv1.Model) {
	if id := modelID(q.id, model); model.GetDigest() != 0 && q.models.find(id) == nil {
		q.models = q.models.with(id, encode(model.GetData()))
	}
}

// modelFetcher is a worker's side of a queue's models.
type modelFetcher struct {
	mu      sync.Mutex
	fetched models
}

// complete fills in the data of a job's model.
func (f *modelFetcher) complete(ctx context.Context, w *Worker, queue string, model *pluginv1.Model) (err error) {
	if model.GetDigest() == 0 {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	id := modelID(queue, model)
	model.Data = f.fetched.find(id)
	if model.Data != nil {
		return nil
	}
	model.Data, err = read[[]byte](ctx, w, id)
	if err != nil {
		return fmt.Errorf("fetch the topic's model: %w", err)
	}
	f.fetched = f.fetched.with(id, model.Data)
	return nil
}
