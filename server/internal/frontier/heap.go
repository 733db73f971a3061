package frontier

import "container/heap"

// queueHeap orders queues, and can drop or move any of them.
type queueHeap struct {
	queues []*queue
	index  map[*queue]int
	before func(a, b *queue) bool
}

func newQueueHeap(before func(a, b *queue) bool) *queueHeap {
	return &queueHeap{index: map[*queue]int{}, before: before}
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

func (h *queueHeap) has(q *queue) bool {
	_, ok := h.index[q]
	return ok
}

func (h *queueHeap) add(q *queue) {
	if !h.fix(q) {
		heap.Push(h, q)
	}
}

// fix moves a queue whose key has changed, and reports whether it is in the heap.
func (h *queueHeap) fix(q *queue) bool {
	i, ok := h.index[q]
	if ok {
		heap.Fix(h, i)
	}
	return ok
}

func (h *queueHeap) remove(q *queue) {
	if i, ok := h.index[q]; ok {
		heap.Remove(h, i)
	}
}

func (h *queueHeap) Len() int           { return len(h.queues) }
func (h *queueHeap) Less(i, j int) bool { return h.before(h.queues[i], h.queues[j]) }

func (h *queueHeap) Swap(i, j int) {
	h.queues[i], h.queues[j] = h.queues[j], h.queues[i]
	h.index[h.queues[i]], h.index[h.queues[j]] = i, j
}

func (h *queueHeap) Push(item any) {
	q := item.(*queue)
	h.index[q] = len(h.queues)
	h.queues = append(h.queues, q)
}

func (h *queueHeap) Pop() any {
	last := len(h.queues) - 1
	q := h.queues[last]
	h.queues[last] = nil
	h.queues = h.queues[:last]
	delete(h.index, q)
	return q
}
