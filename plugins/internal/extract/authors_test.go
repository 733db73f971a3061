package extract

import "testing"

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
		meta("twitter:label1", "Written by") + meta("twitter:data1", "Ann Lee"):                                                   "Ann Lee",
		meta("twitter:label1", "Reading time") + meta("twitter:data1", "A Moment"):                                                "",
	} {
		equal(t, markup, authors(read(t, h1+markup+"<div>"+prose+"</div>")), want)
	}
}

func TestBylineBeatsMetadataThatNamesSomebodyElse(t *testing.T) {
	for name, markup := range map[string]string{
		"the publisher":      jsonLD(`"author":"Field Post"`),
		"an account":         jsonLD(`"author":"alee"`),
		"whoever uploaded":   jsonLD(`"author":"Cy Webb"`),
		"the site's builder": meta("author", "Webb Design"),
		"only the first":     jsonLD(`"author":"Ann Lee"`),
	} {
		equal(t, name, authors(read(t, markup+h1+`<p>By Ann Lee and Bo Ek</p>`+prose)), "Ann Lee; Bo Ek")
	}
}

func TestPersonInJSONLDStandsAgainstWeakerNames(t *testing.T) {
	for name, document := range map[string]string{
		"a shorter form":    h1 + `<p>By A. Lee</p>` + prose,
		"a box at the end":  story + `<p class="author">Bo Ek</p>`,
		"a name and a date": h1 + `<p>Valley Desk | 10 March 2026</p>` + prose,
	} {
		equal(t, name, authors(read(t, jsonLD(`"author":"Ann Lee"`)+document)), "Ann Lee")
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
		equal(t, byline, authors(read(t, h1+`<p class="byline">`+byline+`</p>`+prose)), want)
	}
}

func TestBylinesInLessUsualPlaces(t *testing.T) {
	const card = `<div><p><a href="/author/ann">Ann Lee</a></p><h4><a href="/author/ann">All posts by Ann</a></h4></div>`
	for name, document := range map[string]string{
		"after a date and a dash": `<p>10.03.2026 - Text: Ann Lee</p>` + story,
		"a closing sentence":      h1 + prose + `<p>Author: Ann Lee, who grows oats in the valley.</p>`,
		"a class of one word":     h1 + `<p><span class="authorname">Ann Lee</span></p>` + prose,
		"a field of Drupal":       h1 + `<div class="field field--name-field-author">Ann Lee</div>` + prose,
		"a card like a teaser":    h1 + card + prose,
	} {
		equal(t, name, authors(read(t, document)), "Ann Lee")
	}
}

func TestPostalAddressIsNoByline(t *testing.T) {
	equal(t, "postal", authors(read(t, story+`<address>Mill Lane 9<br>Perth<br>Scotland</address>`)), "")
	equal(t, "a name", authors(read(t, story+`<address>Ann Lee</address>`)), "Ann Lee")
}

func TestLongerBylineHasToHoldTheDeclaredNames(t *testing.T) {
	document := jsonLD(`"author":["Ann Lee","Bo Ek"]`) + h1 + `<p class="byline">Ann Lee, Grain Buyer, Valley Mills</p>` + prose
	equal(t, "authors", authors(read(t, document)), "Ann Lee; Bo Ek")
}

func TestBlogThatBearsItsAuthorsName(t *testing.T) {
	head := meta("og:site_name", "Ann Lee") + meta("author", "Ann Lee")
	equal(t, "alone", authors(read(t, head+story)), "Ann Lee")
	equal(t, "with a guest", authors(read(t, head+h1+`<p>By Bo Ek</p>`+prose)), "Bo Ek")
}

func TestAgencyIsTheAuthorOfAnUnsignedStory(t *testing.T) {
	for body, want := range map[string]string{
		`<p>PERTH (Reuters) - ` + fourth + `</p>` + prose:                  "Reuters",
		prose + `<p>` + fourth + ` (dpa/AFP)</p>`:                          "dpa; AFP",
		prose + `<p>` + fourth + ` (Reporting ends)</p>`:                   "",
		`<p>The Associated Press (AP) says so. ` + fourth + `</p>` + prose: "",
		`<p>By Ann Lee</p><p>PERTH (AP) — ` + fourth + `</p>` + prose:      "Ann Lee",
	} {
		equal(t, body, authors(read(t, h1+body)), want)
	}
}
