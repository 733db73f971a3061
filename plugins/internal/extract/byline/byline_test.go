package byline_test

import (
	"testing"

	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
)

func TestAuthorsAreNamesAlone(t *testing.T) {
	for byline, want := range map[string]string{
		"By Ann Lee and Bo Ek":                          "Ann Lee; Bo Ek",
		"By Ann Lee, Senior Farm Reporter":              "Ann Lee",
		"Ann Lee Arable Editor":                         "Ann Lee",
		"By Ann Lee, AP National Security Writer":       "Ann Lee",
		"Ann Lee, MS, RD":                               "Ann Lee",
		"Ann Lee | Twitter":                             "Ann Lee",
		"Ann Lee, Field Post":                           "Ann Lee",
		"By Ann Lee, in News, Crops":                    "Ann Lee",
		"By Ann Lee, March 10, 2026":                    "Ann Lee",
		"Von Jörg Müller und Eva Roth":                  "Jörg Müller; Eva Roth",
		"Di Smith":                                      "Di Smith",
		"김하늘 기자":                                        "김하늘",
		"<span>Ann Lee</span> <span>Bo van Ek</span>":   "Ann Lee; Bo van Ek",
		"<span>Ann</span> <span>Lee</span>":             "Ann Lee",
		`By <a href="/author/a">Ann Lee</a> 5 min read`: "Ann Lee",
	} {
		Equal(t, byline, Authors(Read(t, H1+`<p class="byline">`+byline+`</p>`+Prose)), want)
	}
}

func TestAuthorsFromMetadata(t *testing.T) {
	for document, want := range map[string]string{
		JSONLD(`"author":[{"name":"Ann Lee"},"Bo Ek"]`):                                    "Ann Lee; Bo Ek",
		JSONLD(`"author":{"@id":"#a"},"@graph":[{"@id":"#a","name":"Ann Lee"}]`):           "Ann Lee",
		JSONLD(`"author":"Field Post"`):                                                    "Field Post",
		Meta("author", "Ann Lee") + Meta("article:author", "https://social.test/ann"):      "Ann Lee",
		Meta("author", "Ann Lee") + `<meta itemprop="author" content="(Image: Pictures)">`: "Ann Lee",
	} {
		Equal(t, document, Authors(Read(t, document+Story)), want)
	}
}

func TestPhrasesAreNotAuthors(t *testing.T) {
	for _, line := range []string{"By Monday it was all over.", "Harvest Report", "Crop News | 10 March 2026", "Tuesday Morning, 10 March 2026", "Photo by Ann Lee, 2026", "Des Moines, Iowa, March 10, 2026"} {
		Equal(t, line, Authors(Read(t, H1+"<p>"+line+"</p>"+Prose)), "")
	}
}

func TestBylinesInManyForms(t *testing.T) {
	for markup, want := range map[string]string{
		`<p>Veröffentlicht am 10. März 2026 von Eva Roth</p>`:                    "Eva Roth",
		`<p>Geschrieben von Eva Roth am 10.03.2026</p>`:                          "Eva Roth",
		`<p>Publié le 10 mars 2026 par Luc Morel</p>`:                            "Luc Morel",
		`<p>Text und Fotos: Eva Roth</p>`:                                        "Eva Roth",
		`<p>Crops | By Ann Lee | 4 min</p>`:                                      "Ann Lee",
		`<dl><dt>Author:</dt><dd>Ann Lee</dd></dl>`:                              "Ann Lee",
		`<p>Posted by Ann Lee under Crops, Weather</p>`:                          "Ann Lee",
		`<p><a href="/author/7">oatgrower72</a> 10 March 2026</p>`:               "oatgrower72",
		`<p class="author">Ann Lee is a grower, and keeps bees</p>`:              "Ann Lee",
		`<p class="byline">Photograph by Bo Ek</p><p class="byline">Ann Lee</p>`: "Ann Lee",
		`<div><p><a href="/author/a">Ann Lee</a> <a href="/2026/">10 March 2026</a></p><p><a href="#c">No comments</a></p></div>`: "Ann Lee",
		Meta("twitter:label1", "Written by") + Meta("twitter:data1", "Ann Lee"):                                                   "Ann Lee",
		Meta("twitter:label1", "Reading time") + Meta("twitter:data1", "A Moment"):                                                "",
	} {
		Equal(t, markup, Authors(Read(t, H1+markup+"<div>"+Prose+"</div>")), want)
	}
}

func TestBylineBeatsMetadataThatNamesSomebodyElse(t *testing.T) {
	for name, markup := range map[string]string{
		"the publisher":      JSONLD(`"author":"Field Post"`),
		"an account":         JSONLD(`"author":"alee"`),
		"whoever uploaded":   JSONLD(`"author":"Cy Webb"`),
		"the site's builder": Meta("author", "Webb Design"),
		"only the first":     JSONLD(`"author":"Ann Lee"`),
	} {
		Equal(t, name, Authors(Read(t, markup+H1+`<p>By Ann Lee and Bo Ek</p>`+Prose)), "Ann Lee; Bo Ek")
	}
}

func TestPersonInJSONLDStandsAgainstWeakerNames(t *testing.T) {
	for name, document := range map[string]string{
		"a shorter form":    H1 + `<p>By A. Lee</p>` + Prose,
		"a box at the end":  Story + `<p class="author">Bo Ek</p>`,
		"a name and a date": H1 + `<p>Valley Desk | 10 March 2026</p>` + Prose,
	} {
		Equal(t, name, Authors(Read(t, JSONLD(`"author":"Ann Lee"`)+document)), "Ann Lee")
	}
}

func TestBylineLosesDatesRolesAndLabels(t *testing.T) {
	for byline, want := range map[string]string{
		"Ann Lee ⋅ 4 min":                                   "Ann Lee",
		"Analysis by Ann Lee":                               "Ann Lee",
		"Ann Lee Tuesday, March 10, 2026":                   "Ann Lee",
		"By Ann Lee on Tuesday, March 10, 2026":             "Ann Lee",
		"Ann Lee | Sat, 14 March":                           "Ann Lee",
		"Ann Monday":                                        "Ann Monday",
		"Ann Lee, Head of Grain, Valley Mills":              "Ann Lee",
		"Ann Lee, MD*, CFP®":                                "Ann Lee",
		"Ana Ruiz | Publicado hace 2 días":                  "Ana Ruiz",
		"By Ann Lee And Bo Ek For The Hill Top Sunday Post": "Ann Lee; Bo Ek",
		"Stand: 10. März 2026":                              "",
	} {
		Equal(t, byline, Authors(Read(t, H1+`<p class="byline">`+byline+`</p>`+Prose)), want)
	}
}

func TestBylinesInLessUsualPlaces(t *testing.T) {
	const card = `<div><p><a href="/author/ann">Ann Lee</a></p><h4><a href="/author/ann">All posts by Ann</a></h4></div>`
	for name, document := range map[string]string{
		"after a date and a dash": `<p>10.03.2026 - Text: Ann Lee</p>` + Story,
		"a closing sentence":      H1 + Prose + `<p>Author: Ann Lee, who grows oats in the valley.</p>`,
		"a class of one word":     H1 + `<p><span class="authorname">Ann Lee</span></p>` + Prose,
		"a field of Drupal":       H1 + `<div class="field field--name-field-author">Ann Lee</div>` + Prose,
		"a card like a teaser":    H1 + card + Prose,
	} {
		Equal(t, name, Authors(Read(t, document)), "Ann Lee")
	}
}

func TestPostalAddressIsNoByline(t *testing.T) {
	Equal(t, "postal", Authors(Read(t, Story+`<address>Mill Lane 9<br>Perth<br>Scotland</address>`)), "")
	Equal(t, "a name", Authors(Read(t, Story+`<address>Ann Lee</address>`)), "Ann Lee")
}

func TestLongerBylineHasToHoldTheDeclaredNames(t *testing.T) {
	document := JSONLD(`"author":["Ann Lee","Bo Ek"]`) + H1 + `<p class="byline">Ann Lee, Grain Buyer, Valley Mills</p>` + Prose
	Equal(t, "authors", Authors(Read(t, document)), "Ann Lee; Bo Ek")
}

func TestBlogThatBearsItsAuthorsName(t *testing.T) {
	head := Meta("og:site_name", "Ann Lee") + Meta("author", "Ann Lee")
	Equal(t, "alone", Authors(Read(t, head+Story)), "Ann Lee")
	Equal(t, "with a guest", Authors(Read(t, head+H1+`<p>By Bo Ek</p>`+Prose)), "Bo Ek")
}

func TestAgencyIsTheAuthorOfAnUnsignedStory(t *testing.T) {
	for body, want := range map[string]string{
		`<p>PERTH (Reuters) - ` + Fourth + `</p>` + Prose:                  "Reuters",
		Prose + `<p>` + Fourth + ` (dpa/AFP)</p>`:                          "dpa; AFP",
		Prose + `<p>` + Fourth + ` (Reporting ends)</p>`:                   "",
		`<p>The Associated Press (AP) says so. ` + Fourth + `</p>` + Prose: "",
		`<p>By Ann Lee</p><p>PERTH (AP) — ` + Fourth + `</p>` + Prose:      "Ann Lee",
	} {
		Equal(t, body, Authors(Read(t, H1+body)), want)
	}
}

func TestBylineGivesOnlyNames(t *testing.T) {
	for byline, want := range map[string]string{
		`By Ann Lee, Farming Editor, and Bo Dale | <a href="mailto:a@fieldpost.test">Tip Line</a>`: "Ann Lee; Bo Dale",
		`By Ann Lee, Head Gardener, and Bo Dale - Farm Desk`:                                       "Ann Lee; Bo Dale",
		`Por Ana Ruiz y Luis Vega`:                                     "Ana Ruiz; Luis Vega",
		`Por José Ortega y Gasset`:                                     "José Ortega y Gasset",
		`By Ann Lee • Valley Bureau`:                                   "Ann Lee",
		`By Ann Lee and Bo Dale, Valley Bureau`:                        "Ann Lee; Bo Dale",
		`Ann Lee <a href="mailto:ann@fieldpost.test">Get In Touch</a>`: "Ann Lee",
		`Ann Lee <button>Save Story</button>`:                          "Ann Lee",
		`Ann Lee, Senior Vice President, Contact Ann`:                  "Ann Lee",
		`By <a href="mailto:a@fieldpost.test">Ann Lee</a>, <a href="mailto:b@fieldpost.test">Bo Dale</a> and <a href="mailto:c@fieldpost.test">Cy Ray</a>`: "Ann Lee; Bo Dale; Cy Ray",
		`Ann Lee | Bo Dale`: "Ann Lee; Bo Dale",
	} {
		Equal(t, byline, Authors(Read(t, "<article>"+H1+`<p class="byline">`+byline+"</p>"+Prose+"</article>")), want)
	}
}
