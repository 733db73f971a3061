package store

// Flags are facts about a URL. Their values are part of the file format.
type Flags uint16

const (
	// Listed marks an entry of a seed feed or sitemap, which is in scope wherever it is hosted.
	Listed Flags = 1 << iota
	// Announced marks a feed or sitemap of a site in scope, which may be hosted elsewhere.
	Announced
	// Probe marks a URL that gets a try although its group counts as a trap.
	Probe
	// Awaited marks a URL that has a Draft.
	Awaited
	// HasFeedText marks a URL whose entry in a feed is stored.
	HasFeedText
	// Textless marks a URL whose page was refused or empty, so that a feed's text would do in its place.
	Textless
	// Guessed marks a URL that no link has named. The scorer has no evidence for it, so it keeps its priority.
	Guessed
	// MovedHere marks the target of permanent redirects from a URL that has an article.
	MovedHere
	// BackCatalogue marks a URL that is known only from old entries of sitemaps. It goes after all others.
	BackCatalogue
	// InFeed marks an entry of a feed.
	InFeed
	// PassedThrough marks a URL out of scope that is asked for only because its redirect may lead back into scope.
	PassedThrough
	// NamedAsPost marks a URL that a feed, a news sitemap or a dated listing shows as one of the site's posts.
	NamedAsPost
	// Held marks a URL whose own Draft waits until its site is known. Its lease makes no request.
	Held
)

// Has reports whether any of some flags is set.
func (f Flags) Has(some Flags) bool { return f&some != 0 }
