package remote

import (
	"maps"
	"slices"
	"strings"
	"time"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// These are the coordinator's answers to the calls of its workers.

func (d *Dispatcher) takeHeartbeat(beat heartbeat) heartbeatReply {
	d.mu.Lock()
	defer d.mu.Unlock()
	reply := heartbeatReply{Release: furrowv1.Release, Queues: slices.Collect(maps.Keys(d.queues))}
	if beat.Release != furrowv1.Release {
		return reply
	}
	if d.workers[beat.Worker] == nil {
		d.log.Info("worker joined", "worker", beat.Worker)
	}
	d.workers[beat.Worker] = &workerState{seenAt: time.Now(), problems: beat.Problems}
	for _, id := range beat.Leases {
		if l := d.leases[id]; l != nil && l.batch.worker == beat.Worker {
			l.heldAt = time.Now()
		} else {
			reply.Ended = append(reply.Ended, id)
		}
	}
	return reply
}

// read gives a chunk of a queue's spec, of a model or of a batch. The first worker to read a batch claims it.
// An empty chunk is a refusal.
func (d *Dispatcher) read(asked chunk) chunk {
	d.mu.Lock()
	defer d.mu.Unlock()
	var whole []byte
	queue, _, isModel := strings.Cut(asked.ID, "/")
	if q := d.queues[queue]; q != nil && isModel {
		whole = q.models.find(asked.ID)
	} else if q != nil {
		whole = q.spec
	} else if b := d.batches[asked.ID]; b != nil && (b.worker == "" || b.worker == asked.Worker && asked.Offset > 0) {
		whole = b.claim(asked.Worker)
	}
	from := min(max(asked.Offset, 0), len(whole))
	return chunk{Size: len(whole), Data: whole[from:min(from+d.link.chunkSize(), len(whole))]}
}

func (b *batch) claim(worker string) []byte {
	jobs := make([]leasedJob, len(b.leases))
	for i, l := range b.leases {
		l.heldAt = time.Now()
		jobs[i] = newLeasedJob(l.id, l.job)
	}
	if b.worker == "" {
		b.worker = worker
		b.queue.problem = "" // its ticket got through
		b.payload = encode(jobs)
	}
	return b.payload
}

// takeResult accepts a chunk of a result, and reports whether the worker should send the rest.
func (d *Dispatcher) takeResult(p chunk) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.leases[p.ID]
	if l == nil || l.batch.worker != p.Worker || p.Offset > len(l.received) {
		return false
	}
	if p.Offset == len(l.received) { // otherwise it is a repeat
		l.received = append(l.received, p.Data...)
	}
	l.heldAt = time.Now()
	if len(l.received) >= p.Size {
		d.end(l, l.received)
	}
	return true
}
