package remote

import (
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"
	"google.golang.org/protobuf/proto"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Messages are CBOR. They pass only between programs of one release, and so have no schema of their own.

func encode(message any) []byte {
	data, _ := cbor.Marshal(message) // no type here can fail
	return data
}

func decode[T any](data []byte) (message T, _ error) {
	options := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32}
	mode, _ := options.DecMode() // they are valid
	if err := mode.Unmarshal(data, &message); err != nil {
		return message, fmt.Errorf("read a message from NATS: %w", err)
	}
	return message, nil
}

// wrapped carries a protobuf message, which may be nil.
type wrapped[T any, P interface {
	*T
	proto.Message
}] struct{ message P }

func (w wrapped[T, P]) MarshalBinary() ([]byte, error) {
	if w.message == nil {
		return nil, nil
	}
	return proto.MarshalOptions{}.MarshalAppend([]byte{1}, w.message)
}

func (w *wrapped[T, P]) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	w.message = new(T)
	return proto.Unmarshal(data[1:], w.message)
}

type heartbeat struct {
	Worker, Release string
	Leases          []string
	// Problems say by a queue's id why the worker takes no work of it.
	Problems map[string]string
}

type heartbeatReply struct {
	Release string
	Queues  []string
	// Ended lists the leases that are no longer the worker's.
	Ended []string
}

// chunk is a part of something that may be larger than a message: of a spec, a batch or a result.
type chunk struct {
	Worker, ID   string
	Offset, Size int
	Data         []byte
}

// spec is what a worker needs to do the jobs of a queue.
type spec struct {
	Crawl wrapped[furrowv1.Crawl, *furrowv1.Crawl]
	Topic wrapped[pluginv1.Topic, *pluginv1.Topic]
}

type wireJob struct {
	Lease    string
	Job      job.Job
	Revision wrapped[pluginv1.TopicRevision, *pluginv1.TopicRevision]
}

func jobToWire(lease string, j job.Job) wireJob {
	w := wireJob{Lease: lease, Job: j}
	w.Revision.message, w.Job.Revision, w.Job.Settings = job.WithoutModelData(j.Revision), nil, nil
	return w
}

// wireResult is a job.Result with its protobuf messages taken out. Without an Answer it gives the lease back.
type wireResult struct {
	Answer *job.Answer
	Rest   job.Result
	Page   wrapped[furrowv1.Page, *furrowv1.Page]
	// Addresses are those of the page's links.
	Addresses []weburl.URL
	Verdict   wrapped[furrowv1.Verdict, *furrowv1.Verdict]
	Plugins   wrapped[furrowv1.Crawl, *furrowv1.Crawl]
	Story     *wireStory
}

type wireStory struct {
	Fingerprint     *dedup.Fingerprint
	Site, Canonical string
}

func resultToWire(r *job.Result) wireResult {
	w := wireResult{Answer: r.Answer, Rest: *r}
	w.Page.message, w.Verdict.message, w.Plugins.message = r.Page, r.Verdict, &furrowv1.Crawl{Plugins: r.Plugins}
	for _, link := range r.Links {
		link.Url = ""
		r.Page.Links, w.Addresses = append(r.Page.Links, link.Link), append(w.Addresses, link.Address)
	}
	if r.Story != nil {
		w.Story = &wireStory{&r.Story.Fingerprint, r.Story.Site, r.Story.Canonical}
	}
	w.Rest.Answer, w.Rest.Page, w.Rest.Links = nil, nil, nil
	w.Rest.Verdict, w.Rest.Plugins, w.Rest.Story = nil, nil, nil
	return w
}

// result returns nil if the lease was given back.
func (w *wireResult) result() *job.Result {
	r := &w.Rest
	r.Answer, r.Page, r.Verdict, r.Plugins = w.Answer, w.Page.message, w.Verdict.message, w.Plugins.message.GetPlugins()
	if r.Answer == nil || len(w.Addresses) != len(r.Page.GetLinks()) {
		return nil
	}
	for i, link := range r.Page.GetLinks() {
		r.Links = append(r.Links, job.Link{Link: link, Address: w.Addresses[i]})
	}
	if r.Page != nil {
		r.Page.Links = nil
	}
	if w.Story != nil {
		r.Story = &dedup.Story{Fingerprint: *w.Story.Fingerprint, Site: w.Story.Site, Canonical: w.Story.Canonical}
		if published := r.Page.GetPublishedAt(); published != nil {
			r.Story.Published = published.AsTime()
		}
	}
	return r
}
