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
