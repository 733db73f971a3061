-- What the latest fit says of a crawl's languages, as a furrow.v1.Crawl. The revision has it too, but is large.
ALTER TABLE crawls ADD COLUMN topic_languages BLOB NOT NULL DEFAULT x'';
