-- For the charts and lists of a large archive, which would otherwise read every verdict of a crawl.
CREATE INDEX verdicts_delivered ON verdicts (crawl_id, seen_at) WHERE relevant AND duplicate_of = 0;
CREATE INDEX verdicts_site ON verdicts (crawl_id, site, seen_at) WHERE relevant AND duplicate_of = 0;
CREATE INDEX verdicts_near_misses ON verdicts (crawl_id, relevance) WHERE NOT relevant AND relevance > 0
