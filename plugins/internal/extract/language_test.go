package extract

import (
	"strings"
	"testing"
)

var storyIn = map[string]string{
	"en": first + " " + second,
	"de": "Die Bauern im Tal haben die Haferernte in diesem Jahr drei Wochen früher beendet, nachdem der Sommer so trocken war wie noch nie zuvor. Die Mühlen sind mit der Qualität zufrieden.",
	"fr": "Les agriculteurs de la vallée ont terminé la récolte d'avoine avec trois semaines d'avance, après un été très sec. Les meuniers sont contents de la qualité et pensent que les prix vont tenir.",
	"es": "Los agricultores del valle terminaron la siega de la avena con tres semanas de adelanto, tras el verano más seco que recuerdan. Los molineros dicen que la calidad es buena y que los precios se mantendrán.",
	"pt": "Os agricultores do vale terminaram a colheita da aveia com três semanas de avanço, depois de um verão muito seco. Os moleiros dizem que a qualidade é boa e que os preços não vão descer.",
	"it": "Gli agricoltori della valle hanno finito il raccolto di avena con tre settimane di anticipo, dopo un'estate molto secca. I mugnai dicono che la qualità è buona e che i prezzi non scenderanno.",
	"nl": "De boeren in het dal zijn dit jaar drie weken eerder klaar met de oogst van de haver, na een zeer droge zomer. De molenaars zeggen dat de kwaliteit goed is en dat de prijzen niet zullen dalen.",
	"pl": "Rolnicy w dolinie zakończyli w tym roku żniwa trzy tygodnie wcześniej, ponieważ lato było wyjątkowo suche. Młynarze mówią, że jakość ziarna jest dobra, a ceny nie powinny spaść przed wiosną.",
	"el": "Οι αγρότες της κοιλάδας τελείωσαν φέτος τον θερισμό της βρώμης τρεις εβδομάδες νωρίτερα, μετά από ένα πολύ ξηρό καλοκαίρι.",
	"ja": "ことしの夏はとても雨が少なかったため、谷の農家はいつもより三週間も早くえん麦のとりいれをおえました。粉ひきの人たちは、できはよいとはなしています。",
}

func languageOf(t *testing.T, declared string, paragraphs ...string) string {
	t.Helper()
	return read(t, `<html lang="`+declared+`"><p>`+strings.Join(paragraphs, "<p>")).Language
}

func TestTextsLanguageBeatsTheTemplates(t *testing.T) {
	for language, paragraph := range storyIn {
		for _, declared := range []string{"", "en-US", "de", language} {
			equal(t, language+" declared as "+declared, languageOf(t, declared, paragraph), language)
		}
	}
	equal(t, "English in a Polish template", languageOf(t, "pl", storyIn["en"]), "en")
}

func TestDeclaredLanguageStandsAgainstWeakEvidence(t *testing.T) {
	equal(t, "short text", languageOf(t, "pt-BR", first), "pt")
	equal(t, "names and figures", languageOf(t, "en", strings.Repeat("Van Dijk 14, De Groot 11, Oosterhuis 9, Kooij 4. ", 9)), "en")
	equal(t, "unknown to the detector", languageOf(t, "gl", storyIn["pt"]), "gl")
	for _, language := range []string{"de", "pl"} {
		own := strings.Repeat(storyIn[language]+" ", 4)
		equal(t, "opening quotation in "+language, languageOf(t, language, storyIn["en"], third, own), language)
	}
}
