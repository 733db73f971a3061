package sdk

import (
	"context"
	"time"
)

// Scorer ranks links and gives articles their points. One Scorer serves one
// crawl, and gets one call at a time.
type Scorer interface {
	// ScoreLinks gives each candidate a priority from 0 to 1. The highest is fetched first.
	ScoreLinks(ctx context.Context, candidates []Candidate) ([]float64, error)
	// ScoreArticle gives the parts of an on-topic article's score.
	ScoreArticle(ctx context.Context, article Article) ([]ScorePart, error)
}

// Learner may be implemented by a Scorer that wants to know how its links turned out.
type Learner interface {
	Learn(ctx context.Context, outcomes []Outcome) error
	// SaveState returns all that was learnt, to be kept with the crawl.
	SaveState(ctx context.Context) ([]byte, error)
	// RestoreState takes what SaveState returned in an earlier process.
	// Learn then repeats the outcomes that came after it.
	RestoreState(ctx context.Context, state []byte) error
}

// Candidate is a URL that could be fetched, with what is known of it.
type Candidate struct {
	URL string
	// Depth counts the links from a seed.
	Depth int
	// Sightings are the first few links to it that differ in their text. A seed has none.
	Sightings []Sighting
	// RedirectedFrom is the URL first asked for, if redirects led here.
	RedirectedFrom string
	// HopsSinceHit counts the off-topic pages since the last on-topic one or a seed, on the best known path here.
	HopsSinceHit int
	// Inlinks counts the fetched pages that link to it, up to 16.
	Inlinks int
	// InlinkRelevance is the sum of those pages' relevance.
	InlinkRelevance float64
}

// Sighting is one link to a candidate.
type Sighting struct {
	Anchor  string
	Context string
	// Heading is the heading of the box that the link stands in.
	Heading string
	Place   Place
	// Published is the date that a feed or sitemap gives for the target, or zero.
	Published       time.Time
	ParentURL       string
	ParentHeadline  string
	ParentKind      PageKind
	ParentRelevance float64
}

// Outcome is what a candidate turned out to be.
type Outcome struct {
	Candidate Candidate
	Result    Result
	// Kind is zero if no page was read.
	Kind      PageKind
	Relevance float64
	Headline  string
	// Text is that of an article, on topic or not. For another page it has a line for each link in its content.
	Text string
	// Metadata holds the page's summary, section and tags, each on a line.
	Metadata string
	// Language is an ISO 639 code, or empty.
	Language string
	// Marked is true if the user has marked the article, which reverses an earlier outcome of the same candidate.
	Marked bool
}

// Result sorts outcomes by what a scorer can learn from them.
type Result int

const (
	// ResultNothing is a failure, a download, or a page that may not be used.
	ResultNothing Result = iota
	// ResultHit is a new on-topic article.
	ResultHit
	// ResultDuplicate is a copy of an article that the crawl already had.
	ResultDuplicate
	// ResultOffTopic is an article that the classifier rejected.
	ResultOffTopic
	// ResultNoArticle is a listing, a feed, a sitemap or another page without a story.
	ResultNoArticle
	// ResultRedirect leads to another URL, whose own outcome follows if it is fetched.
	ResultRedirect
)

// Article is an on-topic article to give points to.
type Article struct {
	Document
	// Published is zero when unknown.
	Published time.Time
	// Now is the time of scoring.
	Now time.Time
	// Notes are those of a Verdict. They may be empty, any classifier's, or about an earlier text of the article.
	Notes string
}

// ScorePart is one line of an article's score.
type ScorePart struct {
	Label  string
	Points float64
}
