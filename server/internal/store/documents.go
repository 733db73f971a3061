package store

// setDocument keeps the packed HTML of an address, or forgets it if there is none.
func (t *Tx) setDocument(urlID int64, packed []byte) {
	if packed == nil {
		t.exec(`DELETE FROM documents WHERE url_id = ?`, urlID)
	} else {
		t.exec(`INSERT OR REPLACE INTO documents VALUES (?, ?)`, urlID, packed)
	}
}

// Document returns the packed HTML of an address, or nil.
func (s *Store) Document(urlID int64) ([]byte, error) {
	return first(collect(s.readers, scanValue[[]byte], `SELECT html FROM documents WHERE url_id = ?`, urlID))
}
