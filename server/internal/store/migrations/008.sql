-- URLs that were closed for the age of their sitemap entries (reason 7) are checked against today's rules.
UPDATE crawls SET review_after = 0 WHERE id IN (SELECT crawl_id FROM tallies WHERE reason = 7 AND count > 0);

-- Whether a seed's redirect (reason 9) was temporary was not stored, so each such seed is asked for once more.
-- That visit fills in the site.
INSERT OR IGNORE INTO revisits
SELECT id, crawl_id, origin, '', 0, found_at, found_at, 0, json_object('detour', redirects_to)
FROM full_urls WHERE depth = 0 AND reason = 9;
