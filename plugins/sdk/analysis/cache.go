package analysis

const leastSlots, mostSlots = 1 << 8, 1 << 17

// entry is what is known of a word as it was written. It has no form if nothing of it counts.
type entry struct {
	hash, key       uint64
	form            *Form
	wordKey         uint32
	minor, unspaced bool
}

func entryOf(f *Form, hash uint64) entry {
	return entry{hash, KeyOf(f.Stem), f, WordKeyOf(f.Word), f.Minor, f.Unspaced}
}

// formCache is a hash table with linear probing.
// A look-up's cost is mostly cache misses, and it has one where a map has several. It is emptied when it is full.
type formCache struct {
	slots []entry
	used  int
}

// get returns the zero entry for a word that it does not have.
func (c *formCache) get(hash uint64) entry {
	if c.used == 0 {
		return entry{}
	}
	return *c.slot(hash)
}

func (c *formCache) slot(hash uint64) *entry {
	for i := hash; ; i++ {
		slot := &c.slots[i&uint64(len(c.slots)-1)]
		if slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

func (c *formCache) put(e entry) {
	if old := c.slots; c.used >= len(old)*2/3 {
		c.slots, c.used = make([]entry, min(max(2*len(old), leastSlots), mostSlots)), 0
		for _, kept := range old {
			if kept.hash != 0 && len(old) < mostSlots {
				c.put(kept)
			}
		}
	}
	*c.slot(e.hash) = e
	c.used++
}
