-- Which of the user's labels hold where. The rows are made from the crawl's settings and its seeds' redirects.
CREATE TABLE labels (
  crawl_id INTEGER NOT NULL,
  scope    TEXT    NOT NULL, -- a seed's URL, an origin or a site
  prefix   TEXT    NOT NULL, -- of the paths within an origin
  labels   TEXT    NOT NULL, -- a JSON object
  PRIMARY KEY (crawl_id, scope, prefix)
) WITHOUT ROWID;
CREATE TRIGGER labels_deleted_crawl AFTER DELETE ON crawls BEGIN
  DELETE FROM labels WHERE crawl_id = old.id;
END;

-- The last position of the stream at which the crawl has lost an event. Events go before their verdicts.
ALTER TABLE crawls ADD COLUMN removed_through INTEGER NOT NULL DEFAULT 0;
UPDATE crawls SET removed_through = (SELECT seq FROM floor);
CREATE TRIGGER crawls_deleted_event AFTER DELETE ON events BEGIN
  UPDATE crawls SET removed_through = max(removed_through, old.seq)
    WHERE id = (SELECT crawl_id FROM verdicts WHERE id = old.verdict_id);
END
