package ingest

import (
	"cmp"
	"slices"

	"github.com/furrow/furrow/server/internal/store"
	"github.com/furrow/furrow/server/internal/web/dedup"
)

// pendingArticles holds articles by their ids. There are too few for an index to pay.
type pendingArticles struct {
	layer[int64, pendingArticle]
}

// pendingArticle lacks the scorer's points.
type pendingArticle struct {
	store.Article
	copyKeys []int64
}

func (p pendingArticles) add(article *store.Article, by *Change) {
	pending := pendingArticle{Article: *article}
	if article.Findable() {
		pending.copyKeys = store.CopyKeys(article.Story, article.Verdict.GetRelevant())
	}
	p.put(article.ID, pending, by)
}

func (p pendingArticles) has(id int64) bool {
	_, ok := p.get(id)
	return ok
}

// matching returns copies of those that pass a test.
func (p pendingArticles) matching(test func(*pendingArticle) bool) (found []*store.Article) {
	for _, pending := range p.layer {
		if test(&pending.value) {
			found = append(found, new(pending.value.Article))
		}
	}
	return found
}

// ArticleAt returns the article that was found at a URL, or nil. Its page, story and verdict must not be changed.
func (o *Overlay) ArticleAt(urlID int64) (*store.Article, error) {
	if found := o.articles.matching(func(a *pendingArticle) bool { return a.URLID == urlID }); len(found) > 0 {
		return found[0], nil
	}
	stored, err := o.db.ArticleAt(urlID)
	if stored != nil && o.articles.has(stored.ID) { // it is on its way to another URL
		return nil, err
	}
	return stored, err
}

// CopiesOf lists the on-topic duplicates of an article, the oldest first.
func (o *Overlay) CopiesOf(id int64) ([]*store.Article, error) {
	copies, err := o.db.CopiesOf(id)
	copies = slices.DeleteFunc(copies, func(a *store.Article) bool { return o.articles.has(a.ID) })
	isCopy := func(a *pendingArticle) bool { return a.DuplicateOf == id && a.Verdict.GetRelevant() }
	copies = append(copies, o.articles.matching(isCopy)...)
	slices.SortFunc(copies, func(a, b *store.Article) int { return cmp.Compare(a.ID, b.ID) })
	return copies, err
}

// Lookalikes lists the originals that a story may copy, the oldest first.
func (o *Overlay) Lookalikes(story *dedup.Story, relevant bool) ([]*store.Original, error) {
	originals, err := o.db.Lookalikes(story, relevant)
	originals = slices.DeleteFunc(originals, func(a *store.Original) bool { return o.articles.has(a.ID) })
	keys := store.CopyKeys(story, relevant)
	isKey := func(key int64) bool { return slices.Contains(keys, key) }
	sharesKey := func(a *pendingArticle) bool { return slices.ContainsFunc(a.copyKeys, isKey) }
	for _, pending := range o.articles.matching(sharesKey) {
		originals = append(originals, store.OriginalOf(pending))
	}
	slices.SortFunc(originals, func(a, b *store.Original) int { return cmp.Compare(a.ID, b.ID) })
	return originals, err
}
