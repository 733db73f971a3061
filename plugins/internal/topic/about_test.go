package topic

import (
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
)

func TestASentenceIsATopic(t *testing.T) {
	for sentence, want := range map[string]string{
		"The latest news about coffee: harvests and the harvest's prices.": "coffee harvests prices",
		"Fake news, and who spreads it":                                    "Fake news spreads",
		"Stories on NATO and =Elders":                                      "NATO Elders",
	} {
		got, err := Load(sdk.Topic{About: sentence})
		if err != nil || strings.Join(got.Keywords(), " ") != want || !got.Learns {
			t.Errorf("%q: %+v, %v", sentence, got, err)
		}
	}
	for _, asked := range []sdk.Topic{{About: " "}, {About: "News about it"}, {File: "about: 12"}} {
		if _, err := Load(asked); err == nil || !strings.Contains(err.Error(), "names no subject") {
			t.Errorf("%+v: %v", asked, err)
		}
	}
}

func TestAFileWithASentenceLearnsUnlessItSaysNot(t *testing.T) {
	for file, want := range map[string]bool{"about: Bees\nmatch: -wasp": true, "widen: false\nabout: Bees": false} {
		if got, err := Parse(file); err != nil || got.Learns != want || got.Everything {
			t.Errorf("%q: %+v, %v", file, got, err)
		}
	}
}

func TestNamesAndExactWordsAreNotTranslated(t *testing.T) {
	for text, want := range map[string]bool{
		"wheat": true, "Weizen": true, "vitamin D": true, "小麦": true,
		"EU subsidies": false, "MPs": false, "H5N1": false, "anti-NATO": false, "=planting": false,
	} {
		if (Term{Text: text}).IsTranslated() != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
