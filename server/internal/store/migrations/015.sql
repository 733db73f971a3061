-- What a crawl has learnt of each host.
CREATE TABLE profiles (
  crawl_id INTEGER NOT NULL,
  site     TEXT    NOT NULL,
  host     TEXT    NOT NULL,
  profile  TEXT    NOT NULL, -- store.Profile as JSON
  PRIMARY KEY (crawl_id, site, host)
);
CREATE TRIGGER profile_deleted_site AFTER DELETE ON sites BEGIN
  DELETE FROM profiles WHERE crawl_id = old.crawl_id AND site = old.site;
END;

-- The pages that were unlike their site's posts, which are looked at again when it shows a new kind of post.
CREATE INDEX urls_unlike ON urls (crawl_id, origin_key) WHERE reason = 17;
