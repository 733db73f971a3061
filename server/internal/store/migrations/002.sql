-- Where a redirect leads. Format 1 had it only in the detail, as "to URL".
ALTER TABLE urls ADD COLUMN redirects_to TEXT NOT NULL DEFAULT '';
UPDATE urls SET redirects_to = substr(detail, 4) WHERE reason = 9 AND detail LIKE 'to %';

ALTER TABLE urls ADD COLUMN flags INTEGER NOT NULL DEFAULT 0; -- store.Flags
CREATE INDEX urls_trapped ON urls (crawl_id, origin, path) WHERE reason = 26;

-- What the first sightings of a page's new URLs say of that page, which their evidence then leaves out.
ALTER TABLE urls ADD COLUMN source_id INTEGER NOT NULL DEFAULT 0;
CREATE TABLE link_sources (
  id      INTEGER PRIMARY KEY, -- the first urls.id that has it
  last_id INTEGER NOT NULL,
  source  BLOB    NOT NULL     -- furrow.plugin.v1.Sighting with its parent's fields alone
);
CREATE TRIGGER source_deleted_url AFTER DELETE ON urls WHEN old.source_id != 0 BEGIN
  DELETE FROM link_sources WHERE id = old.source_id AND NOT EXISTS
    (SELECT 1 FROM urls WHERE urls.id BETWEEN link_sources.id AND link_sources.last_id AND source_id = old.source_id);
END;

-- Where the matched sentences begin and end in the page's text, as in links. The details have those that are not in it.
ALTER TABLE verdicts ADD COLUMN sentences BLOB;

-- Articles that wait for another URL before they are judged.
CREATE TABLE drafts (
  url_id         INTEGER PRIMARY KEY, -- the URL that is awaited
  owner_id       INTEGER NOT NULL,    -- the article's own
  pages          BLOB    NOT NULL,    -- urls.id of its pages so far, as in links
  page           BLOB    NOT NULL,    -- furrow.v1.Page
  verdict        BLOB    NOT NULL,    -- furrow.v1.Verdict
  plugins        BLOB    NOT NULL,    -- furrow.v1.Crawl with its plugins alone
  topic_revision INTEGER NOT NULL,
  site           TEXT    NOT NULL,
  canonical      TEXT    NOT NULL,
  published_at   INTEGER,
  seen_at        INTEGER NOT NULL
);

-- The full text that a publisher's feed carries, until the story's page has been asked for.
CREATE TABLE feed_texts (
  url_id INTEGER PRIMARY KEY,
  html   TEXT NOT NULL
);

CREATE TRIGGER draft_deleted_url AFTER DELETE ON urls WHEN old.flags != 0 BEGIN
  DELETE FROM drafts WHERE url_id = old.id;
  DELETE FROM feed_texts WHERE url_id = old.id;
END
