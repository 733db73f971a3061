package summary_test

import (
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
)

func TestSummaryIsThePublishersOnlyIfAboutTheStory(t *testing.T) {
	const own = "A dry summer brought the oat harvest forward and cut yields."
	Equal(t, "own", Read(t, Meta("og:description", own)+Story).Summary, own)
	Equal(t, "slogan", Read(t, Meta("og:description", "Trusted journalism for rural people since 1921")+Story).Summary, First+" "+Second)
}
