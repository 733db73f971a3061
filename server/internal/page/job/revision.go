package job

import pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"

// WithoutModelData gives a revision that only names its model, which may be megabytes.
func WithoutModelData(revision *pluginv1.TopicRevision) *pluginv1.TopicRevision {
	model := revision.GetModel()
	if model == nil {
		return revision
	}
	named := &pluginv1.Model{Digest: model.GetDigest(), Classifier: model.GetClassifier()}
	return &pluginv1.TopicRevision{Number: revision.GetNumber(), Model: named}
}
