package ingest

// layer holds the latest version of the records of one kind that changes on their way will write.
type layer[K comparable, V any] map[K]version[V]

type version[V any] struct {
	value V
	by    *Change
}

func (l layer[K, V]) get(key K) (value V, ok bool) {
	v, ok := l[key]
	return v.value, ok
}

func (l layer[K, V]) put(key K, value V, by *Change) {
	l[key] = version[V]{value, by}
}

// release forgets a version that has been written, unless a later change has replaced it.
func (l layer[K, V]) release(key K, by *Change) {
	if l[key].by == by {
		delete(l, key)
	}
}
