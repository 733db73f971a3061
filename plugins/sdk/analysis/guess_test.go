package analysis

import (
	"strings"
	"testing"
)

var storyIn = map[string]string{
	"en": "Farmers in the valley have finished the oat harvest three weeks early, after the driest summer that they can remember. The millers say that the quality is good and that prices will hold.",
	"de": "Die Bauern im Tal haben die Haferernte in diesem Jahr drei Wochen früher beendet, nachdem der Sommer so trocken war wie noch nie zuvor. Die Mühlen sind mit der Qualität zufrieden.",
	"fr": "Les agriculteurs de la vallée ont terminé la récolte d'avoine avec trois semaines d'avance, après un été très sec. Les meuniers sont contents de la qualité et pensent que les prix vont tenir.",
	"es": "Los agricultores del valle terminaron la siega de la avena con tres semanas de adelanto, tras el verano más seco que recuerdan. Los molineros dicen que la calidad es buena y que los precios se mantendrán.",
	"pt": "Os agricultores do vale terminaram a colheita da aveia com três semanas de avanço, depois de um verão muito seco. Os moleiros dizem que a qualidade é boa e que os preços não vão descer.",
	"it": "Gli agricoltori della valle hanno finito il raccolto di avena con tre settimane di anticipo, dopo un'estate molto secca. I mugnai dicono che la qualità è buona e che i prezzi non scenderanno.",
	"nl": "De boeren in het dal zijn dit jaar drie weken eerder klaar met de oogst van de haver, na een zeer droge zomer. De molenaars zeggen dat de kwaliteit goed is en dat de prijzen niet zullen dalen.",
	"pl": "Rolnicy w dolinie zakończyli w tym roku żniwa trzy tygodnie wcześniej, ponieważ lato było wyjątkowo suche. Młynarze mówią, że jakość ziarna jest dobra, a ceny nie powinny spaść przed wiosną.",
	"el": "Οι αγρότες της κοιλάδας τελείωσαν φέτος τον θερισμό της βρώμης τρεις εβδομάδες νωρίτερα, μετά από ένα πολύ ξηρό καλοκαίρι.",
	"ja": "ことしの夏はとても雨が少なかったため、谷の農家はいつもより三週間も早くえん麦のとりいれをおえました。粉ひきの人たちは、できはよいとはなしています。",
	"ru": "Фермеры в долине закончили уборку овса на три недели раньше, потому что лето было очень сухим. Мельники говорят, что качество хорошее и что цены не упадут до весны.",
	"uk": "Фермери в долині закінчили збирання вівса на три тижні раніше, бо літо було дуже сухим. Мірошники кажуть, що якість добра і що ціни не впадуть до весни.",
	"zh": "今年夏天雨水很少，山谷里的农民提前三个星期收完了燕麦。",
	"he": "החקלאים בעמק סיימו השנה את קציר שיבולת השועל שלושה שבועות מוקדם מהרגיל.",
}

func TestTheTextsLanguageBeatsTheTemplates(t *testing.T) {
	for want, story := range storyIn {
		for _, declared := range []string{"", "und", "en-US", "de", "ko", want} {
			if got := Language(declared, story); got != want {
				t.Errorf("%s declared as %q: got %q", want, declared, got)
			}
		}
	}
}

func TestTheDeclaredLanguageStandsAgainstWeakEvidence(t *testing.T) {
	for _, c := range []struct{ name, declared, text, want string }{
		{"a short text", "pt_BR", "the price of the wheat", "pt"},
		{"a name in another script", "ja", "iPhone 17", "ja"},
		{"names and figures", "en", strings.Repeat("Van Dijk 14, De Groot 11, Oosterhuis 9, Kooij 4. ", 9), "en"},
		{"a close neighbour", "gl", storyIn["pt"], "gl"},
		{"either of its scripts", "sr", storyIn["pl"], "sr"},
		{"an opening quotation", "de", strings.Repeat(storyIn["en"], 2) + strings.Repeat(storyIn["de"], 5), "de"},
		{"a headline", "", "Wheat harvest begins", ""},
		{"a table", "", "Shr 10 cts vs 5 cts, net 3 mln vs 1 mln", ""},
	} {
		if got := Language(c.declared, c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLanguageCodes(t *testing.T) {
	for tag, want := range map[string]string{
		"deu": "de", "ger": "de", "DE_at": "de", "fre": "fr", "iw": "he", "ceb": "ceb",
		"und": "", "mul": "", "zxx": "", "x-default": "", "utf-8": "", "{{lang}}": "",
	} {
		if got := LanguageCode(tag); got != want {
			t.Errorf("%s: got %q, want %q", tag, got, want)
		}
	}
}
