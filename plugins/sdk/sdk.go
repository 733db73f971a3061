// Package sdk is what a Furrow plugin is written with. A plugin is a program
// that implements Extractor, Classifier or Scorer and hands it to Serve:
//
//	func main() {
//		sdk.Serve(sdk.Plugin{Name: "mine", Version: "1.0", NewClassifier: newClassifier})
//	}
//
// An error from a method sets that one page aside. After a crash or a hang the
// coordinator starts the plugin again and retries the page.
package sdk

// Plugin describes a plugin program. Exactly one of the New functions is set.
// An error from it rejects the topic, and is shown to the user.
type Plugin struct {
	Name    string
	Version string

	NewExtractor  func(Topic) (Extractor, error)
	NewClassifier func(Topic) (Classifier, error)
	NewScorer     func(Topic) (Scorer, error)

	// StateFormat names the layout of a Learner's saved state. Change it when
	// the layout changes: the scorer is then taught from the crawl's stored
	// outcomes, and never sees the old state.
	StateFormat string
	// Strategies are the names that a scorer accepts as Topic.Strategy.
	Strategies []string
	// Batches has the pages that are ready sent in one call, which saves CPU. The methods still get one page each.
	// Set it only if a page takes milliseconds, and an Extractor keeps no part of Source.HTML, whose memory is reused.
	Batches bool
}

// Topic is what the user asked for. It is a Builtin, a File, or one or both of Keywords and About.
type Topic struct {
	// Builtin is the name of a built-in topic, such as "agrarian".
	Builtin string
	// File is the content of a topic file.
	File     string
	Keywords []string
	// About is a sentence that says what the topic is. It is passed only to a classifier that gives a Description.
	About string
	// Match is a query that every on-topic article must match too, or empty. Package query reads it.
	Match string
	// Also is a query whose every match is on topic, whatever the rest says, or empty.
	Also string
	// Literal is true if the topic is not to be learnt from the crawl.
	Literal bool
	// Strategy is one of a scorer's Plugin.Strategies, or empty for its default.
	Strategy string
}

// TopicDescriber may be implemented by a classifier or scorer that can tell
// the coordinator about its topic.
type TopicDescriber interface {
	DescribeTopic() TopicInfo
}

// TopicInfo holds the defaults that a topic gives to a crawl.
type TopicInfo struct {
	// Name names a crawl that was given no name.
	Name string
	// Description is the topic for a reader: its sentence, or else its keywords.
	Description string
	// Seeds start a crawl that was given none.
	Seeds []string
	// SearchTerms are put to a search service, the best first.
	SearchTerms []string
	// Notices are shown to the user when a crawl is created.
	Notices []string
	// AppliesMatch is true of a classifier that enforces Topic.Match.
	// Any other classifier is refused a topic with a Match.
	AppliesMatch bool
	// AppliesAlso says the same of Topic.Also.
	AppliesAlso bool
	// Learns is true of a Fitter that wants to be fitted as a crawl grows, and not only to the user's marks.
	Learns bool
	// NeedsWordModel is true if the classifier needs the word model for this topic, and the model is not installed.
	NeedsWordModel bool
}
