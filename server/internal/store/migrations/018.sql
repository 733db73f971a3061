-- Lists in the order of publication. The further columns spare a filter reading the rows that it rules out.
CREATE INDEX verdicts_published
  ON verdicts (crawl_id, coalesce(published_at, seen_at), id, duplicate_of, site, category, page_id, relevant)
  WHERE relevant;

CREATE TABLE saved_searches (
  crawl_id INTEGER NOT NULL,
  name     TEXT    NOT NULL,
  filter   BLOB    NOT NULL, -- furrow.v1.ArticleFilter
  seen     INTEGER NOT NULL, -- the position of the stream after which articles count as new
  PRIMARY KEY (crawl_id, name)
);
CREATE TRIGGER saved_searches_deleted_crawl AFTER DELETE ON crawls BEGIN
  DELETE FROM saved_searches WHERE crawl_id = old.id;
END;
