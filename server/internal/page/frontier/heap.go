package frontier

import "container/heap"

// The frontier's heaps. A queue can be in several at once, and knows its place in each.
const (
	readyHeap = iota
	plannedHeap
	restingHeap
	parkedHeap
	dueHeap
	heaps
)

// queueHeap orders queues, and can drop or move any of them.
type queueHeap struct {
	which  int
	queues []*queue
	before func(a, b *queue) bool
}

func newQueueHeap(which int, before func(a, b *queue) bool) *queueHeap {
	return &queueHeap{which: which, before: before}
}

func byPriority(a, b *queue) bool    { return a.head.before(b.head) }
func byWakeTime(a, b *queue) bool    { return a.wakeAt.Before(b.wakeAt) }
func byRevisitTime(a, b *queue) bool { return a.revisitAt.Before(b.revisitAt) }

// top returns the first queue, or nil.
func (h *queueHeap) top() *queue {
	if len(h.queues) == 0 {
		return nil
	}
	return h.queues[0]
}

func (h *queueHeap) has(q *queue) bool { return q.places[h.which] > 0 }

func (h *queueHeap) add(q *queue) {
	h.fix(q)
	if !h.has(q) {
		heap.Push(h, q)
	}
}

// fix moves a queue whose key has changed, if it is in the heap.
func (h *queueHeap) fix(q *queue) {
	if h.has(q) {
		heap.Fix(h, int(q.places[h.which]-1))
	}
}

func (h *queueHeap) remove(q *queue) {
	if h.has(q) {
		heap.Remove(h, int(q.places[h.which]-1))
	}
}

func (h *queueHeap) Len() int           { return len(h.queues) }
func (h *queueHeap) Less(i, j int) bool { return h.before(h.queues[i], h.queues[j]) }

func (h *queueHeap) Swap(i, j int) {
	h.queues[i], h.queues[j] = h.queues[j], h.queues[i]
	h.queues[i].places[h.which], h.queues[j].places[h.which] = int32(i+1), int32(j+1)
}

func (h *queueHeap) Push(item any) {
	q := item.(*queue)
	h.queues = append(h.queues, q)
	q.places[h.which] = int32(len(h.queues))
}

func (h *queueHeap) Pop() any {
	last := len(h.queues) - 1
	q := h.queues[last]
	h.queues[last], q.places[h.which] = nil, 0
	h.queues = h.queues[:last]
	return q
}
