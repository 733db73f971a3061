package store

const selectTrapped = selectURLs + `INDEXED BY urls_trapped` + atOrigin + ` AND reason = 26 `

// TrappedAfter lists the first URLs of an origin that count as traps and whose paths sort after the given one.
func (r records) TrappedAfter(origin, path string, limit int) ([]*URL, error) {
	return read(r, scanURL, selectTrapped+`AND path > ? ORDER BY path LIMIT ?`, r.crawlID, origin, path, limit)
}

// TrappedBefore is TrappedAfter backwards.
func (r records) TrappedBefore(origin, path string, limit int) ([]*URL, error) {
	return read(r, scanURL, selectTrapped+`AND path < ? ORDER BY path DESC LIMIT ?`, r.crawlID, origin, path, limit)
}
