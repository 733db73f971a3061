-- The newest waiting URLs, which have no row in urls yet. Package linklog describes the records.
CREATE TABLE link_log (
  id          INTEGER PRIMARY KEY,
  crawl_id    INTEGER NOT NULL,
  at          INTEGER NOT NULL,
  last_url_id INTEGER NOT NULL, -- the highest that had been given out
  source      BLOB    NOT NULL, -- as in link_sources
  records     BLOB    NOT NULL
);
