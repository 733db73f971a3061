package classify

import (
	"slices"
	"strings"
	"testing"

	"github.com/furrow/furrow/plugins/sdk"
	"github.com/furrow/furrow/plugins/sdk/modelfiles/modeltest"
)

// german has two stories on bees, and then ten on other things.
func german() (sample []sdk.SampledArticle, onTopic []bool) {
	for i, story := range []string{
		"Weniger Honig: Die Bienen flogen im kalten Frühling kaum, und der Honig wird teurer.",
		"Bienen in der Stadt: Auf dem Dach des Rathauses sammeln die Bienen Nektar für ihren Honig.",
		"Neue Brücke: Der Gemeinderat hat den Bau über den Fluss beschlossen.",
		"Sieg im Derby: Die Mannschaft gewann das Spiel mit zwei Toren.",
		"Zinsen steigen: Die Bank verlangt für Kredite mehr Geld.",
		"Oper ausverkauft: Das Publikum feierte die Sängerin und das Orchester.",
		"Stau am Morgen: Ein Unfall sperrte die Autobahn für Stunden.",
		"Wahl im Herbst: Die Partei stellt ihre Kandidaten vor.",
		"Schule saniert: Die Kinder bekommen helle Klassenzimmer.",
		"Sturm an der Küste: Der Hafen bleibt für Schiffe geschlossen.",
		"Prozess beginnt: Der Angeklagte schweigt vor dem Gericht.",
		"Klinik erweitert: Ärzte operieren bald in einem Neubau.",
	} {
		headline, text, _ := strings.Cut(story, ": ")
		doc := sdk.Document{Headline: headline, Text: text, Language: "de"}
		sample, onTopic = append(sample, sdk.SampledArticle{Document: doc}), append(onTopic, i < 2)
	}
	return sample, onTopic
}

func languagesOf(c sdk.Classifier) []sdk.TopicLanguage {
	return c.(sdk.LanguageDescriber).DescribeLanguages()
}

func useWordModel(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the word model")
	}
	modeltest.Use(t)
}

func TestAnEnglishTopicIsFoundInGermanAndJudgedWithoutTheWordModel(t *testing.T) {
	useWordModel(t)
	sample, onTopic := german()
	for _, asked := range []sdk.Topic{
		{Keywords: []string{"honey", "bees"}},
		{About: "News about bees and their honey."},
		{File: "about: Bees and their honey"},
	} {
		model, err := classifierOf(t, asked).Fit(t.Context(), sample)
		if err != nil {
			t.Fatal(err)
		}
		t.Run("on a worker", func(t *testing.T) {
			t.Setenv("FURROW_MODEL", "off")
			c, err := classifierOf(t, asked).Fitted(model)
			if err != nil {
				t.Fatal(err)
			}
			verdict, _ := c.Classify(t.Context(), sample[1].Document, sdk.ClassifyOptions{})
			if wrong := mistakes(t, c, sample, onTopic); wrong > 0 || !strings.Contains(verdict.Explanation, "Honig") {
				t.Errorf("%+v: %d are wrong by %v, and one is explained by %q", asked, wrong, languagesOf(c), verdict.Explanation)
			}
			if c.FoundWeight("de", c.analyzer.Tokens("Der Honig wird knapp", "de")) == 0 {
				t.Errorf("%+v: the words do not rank links", asked)
			}
		})
	}
}

func TestSomeWordsAreNeverTranslated(t *testing.T) {
	useWordModel(t)
	sample, _ := german()
	for _, asked := range []sdk.Topic{
		{Keywords: []string{"=honey", "HONEY", "bridge"}},
		{Keywords: []string{"bridge"}, Match: "honey", Also: "honey"},
		{Keywords: []string{"honey"}, Literal: true},
		{File: "terms: [bees, honey]\nwiden: true\nignore: [Honig]"},
	} {
		for _, l := range languagesOf(fittedTo(t, asked, sample)) {
			if slices.Contains(l.Words, "Honig") {
				t.Errorf("%+v: %v", asked, l.Words)
			}
		}
	}
}

func TestALongListOfTermsIsTranslatedOnlyIntoOtherLanguages(t *testing.T) {
	useWordModel(t)
	sample, _ := german()
	for code, text := range map[string]string{"de": "Die Landwirtschaft klagt.", "en": "Peasants and husbandry."} {
		sample = append(sample, sdk.SampledArticle{Document: sdk.Document{Text: text, Language: code}})
	}
	if got := languagesOf(fittedTo(t, agrarian, sample)); len(got) != 1 || got[0].Language != "de" {
		t.Errorf("got %+v", got)
	}
}

func TestBeforeAFitASentencesVagueWordsCountForLittle(t *testing.T) {
	useWordModel(t)
	asked := sdk.Topic{About: "Beekeeping and honey, and what people think of them."}
	for headline, want := range map[string]bool{"Honey is scarce": true, "People think again": false} {
		doc := sdk.Document{Headline: headline, Text: strings.Repeat("The committee met again on Tuesday. ", 30)}
		if got := judge(t, asked, doc); got.Relevant != want {
			t.Errorf("%s: %+v", headline, got)
		}
	}
}

func TestTheLackOfTheWordModelIsReported(t *testing.T) {
	const sentence = "Bees and their honey"
	alone, withKeywords := sdk.Topic{About: sentence}, sdk.Topic{About: sentence, Keywords: []string{"honey"}}
	if info := classifierOf(t, alone).DescribeTopic(); !info.NeedsWordModel || info.Description != sentence {
		t.Errorf("alone: %+v", info)
	}
	if classifierOf(t, withKeywords).DescribeTopic().NeedsWordModel {
		t.Error("keywords need no word model")
	}
	sample, _ := german()
	english, _ := newPaper(1, 150).sample(40, 0.5)
	got := languagesOf(fittedTo(t, withKeywords, append(sample, english...)))
	if len(got) != 1 || got[0].Language != "de" || !got[0].NeedsWordModel {
		t.Errorf("got %+v", got)
	}
}
