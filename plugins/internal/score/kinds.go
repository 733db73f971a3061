package score

import "github.com/cespare/xxhash/v2"

type triple = [questions]float32

// kind is one kind of feature.
type kind struct {
	prior
	// seed keeps its slots apart from those of the other kinds.
	seed uint64
}

func newKind(name string, mean, variance triple) *kind {
	return &kind{prior{mean, variance}, xxhash.Sum64String(name)}
}

// Each kind has an assumed weight for the three questions, and the variance of each.
// The topic enters as the affinities.
var (
	byBias = newKind("bias", triple{-1, -2.5, -2.5}, triple{1, 1, 0.5})

	// What the link's words say of the topic.
	byTitleAffinity   = newKind("title affinity", triple{0, 5, 0}, triple{0, 4, 0})
	byURLAffinity     = newKind("url affinity", triple{0, 2, 0}, triple{0, 2, 0})
	byContextAffinity = newKind("context affinity", triple{0, 0.7, 0}, triple{0, 1, 0})
	byTitleLexicon    = newKind("title lexicon", triple{0, 2, 0}, triple{0, 1, 0})
	byContextLexicon  = newKind("context lexicon", triple{0, 0, 0}, triple{0, 0.3, 0})
	byTitleLanguage   = newKind("title language", triple{0, 2, 0}, triple{0, 1, 0})
	byRelative        = newKind("relative", triple{0, 1.5, 0.5}, triple{0, 1, 0.5})
	byRelativeBranch  = newKind("relative branch", triple{}, triple{0, 1.5, 0})
	byTitleWord       = newKind("title word", triple{}, triple{0, 0.7, 0})
	byLabelAffinity   = newKind("label affinity", triple{0, 0, 5}, triple{0, 0, 2})
	byTopicLabel      = newKind("topic label", triple{0, 3, 3}, triple{0, 1, 0.2})
	byTitleModel      = newKind("title model", triple{0, 1, 0}, triple{0, 0.5, 0})
	byLabelModel      = newKind("label model", triple{0, 0.5, 0.5}, triple{0, 0.3, 0.3})
	byLabelWord       = newKind("label word", triple{}, triple{1, 0.3, 0.3})

	// Who links to it.
	byParents         = newKind("parents", triple{0, 1.7, 1.5}, triple{0, 1, 1})
	byParentsNoTitle  = newKind("parents, no title", triple{0, 1.8, 0}, triple{0, 1, 0})
	byRelevantInlinks = newKind("relevant inlinks", triple{0, 0.5, 0.3}, triple{0, 0.5, 0.3})
	byOtherInlinks    = newKind("other inlinks", triple{0, -0.3, -0.3}, triple{0.1, 0.5, 0.3})
	byHub             = newKind("hub", triple{0, 0.2, 0.5}, triple{0, 0.1, 0.3})
	byHops            = newKind("hops", triple{0, -0.2, -0.3}, triple{0, 0.05, 0.05})
	byParentListing   = newKind("parent listing", triple{0, 3, 3}, triple{0, 2, 1})
	byListedOn        = newKind("listed on", triple{}, triple{0, 0.75, 0})
	byListedIn        = newKind("listed in", triple{}, triple{0, 0.5, 0})
	byTopicSection    = newKind("topic section", triple{0, 2.5, 0}, triple{0, 0.3, 0})
	byHeading         = newKind("heading", triple{}, triple{0, 0.7, 0})
	bySecondOpinion   = newKind("second opinion", triple{0, 2, 0}, triple{0, 2, 0})
	byParentsLabel    = newKind("parents, label", triple{0, 0, 2.5}, triple{0, 0, 0.5})
	byParentsByShape  = newKind("parents, by shape", triple{}, triple{0, 0.3, 1.5})
	byParentsByPlace  = newKind("parents, by place", triple{}, triple{0, 0.5, 0.5})
	byPlace           = newKind("place", triple{}, triple{1, 0.2, 0.3})

	// What kind of page it looks like.
	byHeadline  = newKind("headline", triple{3, 0, -2}, triple{1, 0.5, 1})
	bySlug      = newKind("slug", triple{1.5, 0, -1}, triple{1, 0, 1})
	byInStory   = newKind("in story", triple{2, 0, 0}, triple{1, 0, 0})
	byEntry     = newKind("entry", triple{2.5, 0, 0}, triple{1, 0.3, 0})
	byRecent    = newKind("recent", triple{0.3, 0.3, 0.5}, triple{0.01, 0.01, 0.01})
	byFurniture = newKind("furniture", triple{-1.5, 0, 0}, triple{1, 0.3, 0.3})
	byIndex     = newKind("index", triple{-6, 0, 1}, triple{0.1, 0, 0.5})
	byUtility   = newKind("chore", triple{-4, 0, -6}, triple{1, 0, 0.5})
	byVariant   = newKind("variant", triple{-2, 0, 0}, triple{2, 0, 0})
	byDownload  = newKind("download", triple{-8, 0, -4}, triple{1, 0, 0.5})
	byShape     = newKind("shape", triple{}, triple{2, 0.05, 0.3})
	byFolder    = newKind("folder", triple{}, triple{2, 0.1, 0.5})
	byParameter = newKind("parameter", triple{}, triple{3, 0, 0.5})

	// Where it is, which gives the yield of its host and section.
	byHost        = newKind("host", triple{}, triple{0.2, 0.05, 0.3})
	byHostSection = newKind("host section", triple{}, triple{0.5, 0.1, 0.1})
	byHostShape   = newKind("host shape", triple{}, triple{1, 0, 0.3})
	byOtherHost   = newKind("other host", triple{}, triple{0.3, 0.3, 0.3})
	byUnknownHost = newKind("unknown host", triple{0, 0.3, 0.7}, triple{0, 0.05, 0.05})
)
