-- Times are microseconds since 1970. Blobs are protobuf messages unless noted.
-- Reasons and states are the numbers of furrow.v1.Reason and CrawlState.

CREATE TABLE crawls (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  name         TEXT    NOT NULL UNIQUE,
  created_at   INTEGER NOT NULL,
  state        INTEGER NOT NULL,
  state_detail TEXT    NOT NULL DEFAULT '',
  requests     INTEGER NOT NULL DEFAULT 0,
  elapsed      INTEGER NOT NULL DEFAULT 0,  -- nanoseconds
  review_after INTEGER NOT NULL DEFAULT -1, -- urls.id reached by a review under way, or -1
  teach_after  INTEGER NOT NULL DEFAULT 0,  -- outcomes up to this id belong to an earlier topic
  plugins      BLOB                         -- furrow.v1.Crawl with its plugins alone
);

-- Apart from crawls, whose rows are written with every page.
CREATE TABLE settings (
  crawl_id INTEGER PRIMARY KEY,
  settings BLOB NOT NULL -- furrow.v1.CrawlSettings
);

-- Every address that a crawl has met. The waiting ones are its frontier.
CREATE TABLE urls (
  id           INTEGER PRIMARY KEY,
  crawl_id     INTEGER NOT NULL,
  origin       TEXT    NOT NULL,
  path         TEXT    NOT NULL, -- with its query
  depth        INTEGER NOT NULL,
  parent_id    INTEGER NOT NULL, -- 0 for a seed
  reason       INTEGER NOT NULL,
  detail       TEXT    NOT NULL,
  priority     REAL    NOT NULL,
  credit       REAL    NOT NULL, -- OPIC's cash, or PageRank
  attempts     INTEGER NOT NULL,
  published_at INTEGER,
  evidence     BLOB    NOT NULL, -- furrow.plugin.v1.Candidate without url and depth
  UNIQUE (crawl_id, origin, path)
);
CREATE INDEX urls_waiting ON urls (crawl_id, origin, priority DESC) WHERE reason = 1;
CREATE INDEX urls_seeds ON urls (crawl_id) WHERE depth = 0;

CREATE TABLE links (
  url_id  INTEGER PRIMARY KEY,
  targets BLOB NOT NULL -- urls.id of each link, as varints of their differences
);

CREATE TABLE tallies (
  crawl_id INTEGER NOT NULL,
  reason   INTEGER NOT NULL,
  count    INTEGER NOT NULL,
  PRIMARY KEY (crawl_id, reason)
) WITHOUT ROWID;

CREATE TRIGGER tally_new_url AFTER INSERT ON urls BEGIN
  INSERT INTO tallies VALUES (new.crawl_id, new.reason, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER tally_changed_url AFTER UPDATE OF reason ON urls WHEN new.reason != old.reason BEGIN
  UPDATE tallies SET count = count - 1 WHERE crawl_id = old.crawl_id AND reason = old.reason;
  INSERT INTO tallies VALUES (new.crawl_id, new.reason, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TABLE sites (
  crawl_id  INTEGER NOT NULL,
  site      TEXT    NOT NULL,
  articles  INTEGER NOT NULL,
  downloads INTEGER NOT NULL,
  PRIMARY KEY (crawl_id, site)
) WITHOUT ROWID;

-- Hosts that asked to be left alone. A hold binds every crawl.
CREATE TABLE holds (
  host  TEXT PRIMARY KEY,
  until INTEGER NOT NULL
) WITHOUT ROWID;

-- Extracted articles, on topic or not, stored once for all crawls.
CREATE TABLE pages (
  id       INTEGER PRIMARY KEY,
  digest   BLOB NOT NULL UNIQUE, -- SHA-256 of the other columns
  url      TEXT NOT NULL,
  headline TEXT NOT NULL,
  details  BLOB NOT NULL,        -- furrow.v1.Article with the page's other fields
  text     TEXT NOT NULL
);

-- What one crawl made of one page. The id is the article's.
CREATE TABLE verdicts (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  crawl_id     INTEGER NOT NULL,
  url_id       INTEGER NOT NULL,
  page_id      INTEGER NOT NULL,
  relevant     INTEGER NOT NULL,
  duplicate_of INTEGER NOT NULL, -- 0 for an original
  site         TEXT    NOT NULL,
  category     TEXT    NOT NULL COLLATE NOCASE,
  relevance    REAL    NOT NULL,
  published_at INTEGER,
  seen_at      INTEGER NOT NULL,
  canonical    TEXT    NOT NULL,
  fingerprint  BLOB    NOT NULL, -- dedup.Fingerprint
  details      BLOB    NOT NULL  -- furrow.v1.Article with the crawl's other fields
);
CREATE INDEX verdicts_url ON verdicts (url_id);
CREATE INDEX verdicts_page ON verdicts (page_id);

-- Finds the originals that a new article may copy.
CREATE TABLE copy_keys (
  crawl_id   INTEGER NOT NULL,
  key        INTEGER NOT NULL,
  verdict_id INTEGER NOT NULL,
  PRIMARY KEY (crawl_id, key, verdict_id)
) WITHOUT ROWID;

-- The stream.
CREATE TABLE events (
  seq        INTEGER PRIMARY KEY AUTOINCREMENT,
  kind       INTEGER NOT NULL, -- 1: a new article
  verdict_id INTEGER NOT NULL,
  revision   INTEGER NOT NULL
);

-- Each opening of the database begins an epoch, which holds the events after its start.
CREATE TABLE epochs (
  start INTEGER PRIMARY KEY,
  token INTEGER NOT NULL
);

CREATE TABLE consumers (
  name TEXT PRIMARY KEY,
  seq  INTEGER NOT NULL
) WITHOUT ROWID;

-- What the scorer was told, so that another process or another scorer can be told again.
CREATE TABLE outcomes (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  crawl_id INTEGER NOT NULL,
  page_id  INTEGER NOT NULL, -- 0 if it was no article
  outcome  BLOB    NOT NULL  -- furrow.plugin.v1.Outcome, less the text that its page has
);
CREATE INDEX outcomes_crawl ON outcomes (crawl_id);

-- The terms by which the scorer has widened the topic. Articles name the revision that judged them.
CREATE TABLE revisions (
  crawl_id INTEGER NOT NULL,
  number   INTEGER NOT NULL,
  revision BLOB    NOT NULL, -- furrow.plugin.v1.TopicRevision
  PRIMARY KEY (crawl_id, number)
) WITHOUT ROWID;

CREATE TABLE scorer_states (
  crawl_id INTEGER NOT NULL,
  scorer   TEXT    NOT NULL,
  format   TEXT    NOT NULL,
  taught   INTEGER NOT NULL, -- the last outcome that the state includes
  state    BLOB,
  PRIMARY KEY (crawl_id, scorer)
)
