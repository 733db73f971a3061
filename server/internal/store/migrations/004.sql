-- The user's word on articles. A mark keeps what it teaches, so that it outlives its article.
CREATE TABLE marks (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  crawl_id INTEGER NOT NULL,
  url      TEXT    NOT NULL,
  relevant INTEGER NOT NULL,
  details  BLOB    NOT NULL, -- furrow.v1.Mark with its other fields
  UNIQUE (crawl_id, url)
);
CREATE TRIGGER marks_deleted_crawl AFTER DELETE ON crawls BEGIN
  DELETE FROM marks WHERE crawl_id = old.id;
END;

-- The verdicts that learning from the crawl leaves alone: it has reversed them once, or they were for another topic.
CREATE TABLE settled_verdicts (verdict_id INTEGER PRIMARY KEY);
CREATE TRIGGER settled_deleted_verdict AFTER DELETE ON verdicts BEGIN
  DELETE FROM settled_verdicts WHERE verdict_id = old.id;
END
