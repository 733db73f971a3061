-- How far a teacher has been asked about a crawl's topic, as the JSON of store.Teaching.
ALTER TABLE crawls ADD COLUMN teaching TEXT NOT NULL DEFAULT '{}';
