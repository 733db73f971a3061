package remote

import (
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"

	pluginv1 "github.com/furrow/furrow/proto/furrow/plugin/v1"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
)

// Messages are the program's own structs in CBOR, protobuf's generated ones included. They pass only between programs
// of one release, and so need no schema: a field that is added to a job or a result travels without more ado.

func encode(message any) []byte {
	options := cbor.EncOptions{
		OmitEmpty:       cbor.OmitEmptyGoValue,    // or an optional field that is zero would come back unset
		BinaryMarshaler: cbor.BinaryMarshalerNone, // or a story would be taken for the fingerprint that it embeds
		Time:            cbor.TimeUnixDynamic,
	}
	mode, _ := options.EncMode()     // they are valid
	data, _ := mode.Marshal(message) // no type here can fail
	return data
}

func decode[T any](data []byte) (message T, _ error) {
	options := cbor.DecOptions{
		UTF8:              cbor.UTF8DecodeInvalid,
		BinaryUnmarshaler: cbor.BinaryUnmarshalerNone,
		MaxArrayElements:  math.MaxInt32,
		MaxMapPairs:       math.MaxInt32,
	}
	mode, _ := options.DecMode() // they are valid
	if err := mode.Unmarshal(data, &message); err != nil {
		return message, fmt.Errorf("read a message from NATS: %w", err)
	}
	return message, nil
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
	Crawl *furrowv1.Crawl
	Topic *pluginv1.Topic
}

// leasedJob is a job without the settings and the model's data, which a worker fetches once.
type leasedJob struct {
	Lease string
	Job   job.Job
}

func newLeasedJob(lease string, j job.Job) leasedJob {
	j.Revision, j.Settings = job.WithoutModelData(j.Revision), nil
	return leasedJob{lease, j}
}
