package store

// FeedText returns the HTML that a feed carries for a waiting URL, or "".
func (r records) FeedText(urlID int64) (string, error) {
	return first(read(r, scanValue[string], `SELECT html FROM feed_texts WHERE url_id = ?`, urlID))
}

// setFeedText removes a URL's text if it is given "".
func (t *Tx) setFeedText(urlID int64, html string) {
	if html == "" {
		t.exec(`DELETE FROM feed_texts WHERE url_id = ?`, urlID)
	} else {
		t.exec(`INSERT OR REPLACE INTO feed_texts VALUES (?, ?)`, urlID, html)
	}
}
