package store

// setDocument keeps the compressed HTML of a URL, or forgets it if there is none.
func (t *Tx) setDocument(urlID int64, compressed []byte) {
	if compressed == nil {
		t.exec(`DELETE FROM documents WHERE url_id = ?`, urlID)
	} else {
		t.exec(`INSERT OR REPLACE INTO documents VALUES (?, ?)`, urlID, compressed)
	}
}

// Document returns the compressed HTML of a URL, or nil.
func (s *Store) Document(urlID int64) ([]byte, error) {
	return first(collect(s.readers, scanValue[[]byte], `SELECT html FROM documents WHERE url_id = ?`, urlID))
}
