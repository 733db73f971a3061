-- Where a redirect leads. Format 1 had it only in the detail, as "to URL".
ALTER TABLE urls ADD COLUMN redirects_to TEXT NOT NULL DEFAULT '';
UPDATE urls SET redirects_to = substr(detail, 4) WHERE reason = 9 AND detail LIKE 'to %';

ALTER TABLE urls ADD COLUMN flags INTEGER NOT NULL DEFAULT 0; -- store.Flags

-- An origin would stand three times for each URL, in its row and two indexes, so those hold a short key for it.
-- The origins of format 1 are their own keys, which spares their rows a rewrite.
CREATE TABLE origins (
  crawl_id INTEGER NOT NULL,
  origin   TEXT    NOT NULL,
  key      TEXT    NOT NULL, -- the id of its first URL, in base 36
  PRIMARY KEY (crawl_id, origin),
  UNIQUE (crawl_id, key)
) WITHOUT ROWID;
INSERT INTO origins SELECT DISTINCT crawl_id, origin, origin FROM urls;
ALTER TABLE urls RENAME COLUMN origin TO origin_key;
CREATE TRIGGER origin_deleted_url AFTER DELETE ON urls
WHEN NOT EXISTS (SELECT 1 FROM urls WHERE crawl_id = old.crawl_id AND origin_key = old.origin_key) BEGIN
  DELETE FROM origins WHERE crawl_id = old.crawl_id AND key = old.origin_key;
END;
CREATE VIEW full_urls AS
  SELECT *, (SELECT origin FROM origins o WHERE o.crawl_id = urls.crawl_id AND key = origin_key) AS origin FROM urls;

CREATE INDEX urls_trapped ON urls (crawl_id, origin_key, path) WHERE reason = 26;

-- What a page's sightings say of that page, which the evidence of their URLs then leaves out.
CREATE TABLE link_sources (
  id     INTEGER PRIMARY KEY,
  urls   INTEGER NOT NULL, -- how many refer to it
  source BLOB    NOT NULL  -- furrow.plugin.v1.Sighting with its parent's fields alone
);
-- The sources of a URL's first three sightings, or 0.
ALTER TABLE urls ADD COLUMN source1 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE urls ADD COLUMN source2 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE urls ADD COLUMN source3 INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER source_deleted_url AFTER DELETE ON urls WHEN old.source1 OR old.source2 OR old.source3 BEGIN
  UPDATE link_sources SET urls = urls - 1 WHERE id IN (old.source1, old.source2, old.source3);
  DELETE FROM link_sources WHERE id IN (old.source1, old.source2, old.source3) AND urls = 0;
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
