package store

// Judging is how far a crawl's archive has been judged by its marks. Its JSON names are part of the file format.
type Judging struct {
	// Round counts the changes to the marks.
	Round int64 `json:"round,omitzero"`
	// Owed is true until the whole archive has been judged by the latest round.
	Owed bool `json:"owed,omitzero"`
	// Final is true if doubtful verdicts are to be reversed too.
	Final bool `json:"final,omitzero"`
	// Done and Total count articles. Both are zero while the topic is being fitted.
	Done  int64 `json:"done,omitzero"`
	Total int64 `json:"total,omitzero"`
	// Failure is why the latest attempt was given up.
	Failure string `json:"failure,omitzero"`
}

// Judging is the zero value for a crawl that does not exist.
func (r records) Judging() (Judging, error) {
	return first(read(r, func(row scanner) (judging Judging, err error) {
		err = row.Scan(record{&judging})
		return judging, err
	}, `SELECT judging FROM crawls WHERE id = ?`, r.crawlID))
}

// SetJudging records how far a crawl's archive has been judged by its marks.
func (t *Tx) SetJudging(crawlID int64, judging Judging) {
	t.exec(`UPDATE crawls SET judging = ? WHERE id = ?`, record{judging}, crawlID)
}
