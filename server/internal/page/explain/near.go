package explain

import (
	"cmp"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// nearURLs lists the other spellings of a URL that a crawl has met, those of articles first.
func nearURLs(db *store.Store, crawlID int64, url weburl.URL) (near []*furrowv1.NearUrl, _ error) {
	met, err := db.Committed(crawlID).FindURLs(spellings(url))
	if err != nil {
		return nil, err
	}
	for _, u := range met {
		id, err := db.ArticleIDAt(u.ID)
		if err != nil {
			return nil, err
		}
		near = append(near, &furrowv1.NearUrl{
			Url: u.Location.String(), Reason: u.Reason, Detail: reason.InWords(u.Reason, u.Detail), ArticleId: id,
		})
	}
	slices.SortFunc(near, func(a, b *furrowv1.NearUrl) int {
		return cmp.Or(cmp.Compare(b.GetArticleId(), a.GetArticleId()), cmp.Compare(a.GetUrl(), b.GetUrl()))
	})
	return near, nil
}

// spellings lists the URLs that a person takes for the same, though a crawl must not.
func spellings(url weburl.URL) (all []weburl.URL) {
	host := strings.TrimPrefix(url.Host, "www.")
	path := strings.TrimSuffix(url.Path, "/")
	for _, scheme := range []string{"http", "https"} {
		for _, host := range []string{host, "www." + host} {
			for _, path := range slices.Compact([]string{cmp.Or(path, "/"), path + "/"}) {
				for _, query := range slices.Compact([]string{url.Query, ""}) {
					all = append(all, weburl.URL{Scheme: scheme, Host: host, Path: path, Query: query})
				}
			}
		}
	}
	return all
}
