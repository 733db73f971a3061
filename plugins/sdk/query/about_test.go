package query

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/analysis"
)

func TestAQuestionFindsAnyOfItsWords(t *testing.T) {
	var a analysis.Analyzer
	for _, c := range []struct{ question, language, yes, no string }{
		{`Where will growers send their grain?`, "en", "Port: a grower waits", "Port: where will their ships go"},
		{`What did the WHO say?`, "en", "Flu: the WHO warns", "Flu: those who cough"},
		{`Is the U.S. buying?`, "en", "Trade: the US waits", "Trade: tell us more"},
		{`WHY ARE PRICES RISING?`, "en", "Shops: the price of tea", "Shops: why they are shut"},
		{`Why was the 737 grounded?`, "en", "Jets: the 737 is back", "Jets: the 747 was back"},
		{`title:wheat -rye "NOT (oats`, "en", "Crops: rye is up", "Crops: barley is not"},
		{`What is the farmers' union's view?`, "en", "Pay: a union objects", "Pay: it's the miller's"},
		{`Warum steigen die Preise?`, "de", "Markt: Der Preis fällt", "Markt: Die Läden schließen"},
		{`Pourquoi l'eau est-elle chère ?`, "fr", "Ville: De l’eau pour tous", "Ville: Elle est à l'école"},
		{`Who won the war?`, "de", "Kino: Who won", "Kino: Es war the end"},
		{`Где дорожает пшеница?`, "ru", "Рынок: Экспорт пшеницы", "Рынок: Где нет ржи"},
		{`小麦为什么涨价`, "zh", "河南: 小麦收割", "河南: 小学的价格"},
		{`How do I sell a farm?`, "en", "Land: it is selling", "Land: I have a plan"},
		{`米`, "ja", "市場: 米の値段", "市場: 麦の値段"},
	} {
		q := About(&a, c.question)
		if yes, no := holds(&a, q, c.language, c.yes), holds(&a, q, c.language, c.no); !yes || no {
			t.Errorf("%s: %t of %q and %t of %q, by %v", c.question, yes, c.yes, no, c.no, q.Terms)
		}
	}
}

func TestAnyTextIsAQuestion(t *testing.T) {
	var a analysis.Analyzer
	rapid.Check(t, func(t *rapid.T) {
		question := strings.Repeat(rapid.String().Draw(t, "text"), rapid.IntRange(1, 3).Draw(t, "times"))
		if q := About(&a, question+" wheat, wheat\xff"); !holds(&a, q, "en", "Crops: wheat") {
			t.Errorf("its terms are %v", q.Terms)
		}
	})
}
