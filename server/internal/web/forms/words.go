package forms

import (
	"regexp"
	"strings"
	"unicode"
)

// The patterns are matched against what lowerWords gives.
var (
	// "search" counts inside a name such as "sitesearch", but not in "research".
	searchWords = regexp.MustCompile(`(?:^|[^e]|[^r]e)search|\bfind\b|\bsuche|\bsuch(?:begriff|wort|feld|form)|` +
		`recherch|chercher|\bbusca|búsqueda|busqueda|pesquis|` +
		`\b(?:ri)?cerca\b|zoek|szukaj|hleda|keres|sök|søk|søg|\bhaku\b|\barama\b|\bcari\b|поиск|найти|пошук|` +
		`αναζήτηση|搜索|搜尋|検索|검색|بحث|חיפוש|खोज`)
	browseWords = regexp.MustCompile(`archiv|archief|arquivo|архив|filt(?:er|r)|browse`)
	queryName   = regexp.MustCompile(`^(?:q|s|k|qs|qt|kw|wd|(?:\pL+ )*(?:query|keywords?|keys|terms?|` +
		`phrase|fulltext|sword))$`)
	// otherName is of a text field that takes something other than a subject.
	otherName = regexp.MustCompile(`\b(?:zip|post ?code|postal|plz|city|location|address|phone|tel|url|date|from|` +
		`to|year|author|code|symbol|ticker|captcha)\b`)

	emailWords = whole(`e ?mail\pL*|mail|courriel|correo`)
	loginWords = whole(`log ?(?:in|on|out|off)|sign ?(?:in|on|out)|user(?: ?name| ?id)?|pass(?:word|wd)?|` +
		`pwd|auth|otp|register|` +
		`anmelden|einloggen|connexion|connecter|sesión|acceder|entrar|accedi|inloggen|zaloguj|войти`)
	commentWords = whole(`comments?(?:form)?|reply|message|feedback|contact|guestbook|komment\pL+|` +
		`comm?entai?r\pL+|commento|reactie|комментар\pL+`)
	newsletterWords = whole(`newsletters?|(?:un)?subscri\pL+|sign ?up|mailing|alerts?|abonn\pL+|s?inscri\pL+|` +
		`suscr\pL+|iscriviti|aanmelden|подписаться`)
	shopWords = whole(`cart|basket|checkout|buy|qty|quantity|sku|coupon|products?|shop|donate|pay|order now|` +
		`warenkorb|kaufen|bestellen|panier|acheter|carrito|carrinho|comprar|carrello|winkelwagen|koszyk\pL*|купить`)
	// actionWords mark the remaining forms that change something.
	actionWords = whole(`delete|remove|save|vote|rate|cancel|confirm|create|add|edit|follow|report|send|upload`)

	allWords  = whole(`all|any\pL*|every\pL*|alle[sn]?|tou(?:s|t|tes)|tod[oa]s?|tutt[eio]|wszystk\pL+|все`)
	sortName  = whole(`sort\pL*|order\pL*|dir|direction|view|layout`)
	sizeName  = whole(`per ?page|page ?size|limit|rows|size|count|num|rpp`)
	nextLabel = regexp.MustCompile(`^(?:(?:go to )?next|older|(?:load|show) more|more results|weiter|nächste|` +
		`ältere|(?:page )?suivante?|(?:página )?siguiente|` +
		`próxim[ao]|seguinte|successiv[ao]|avanti|volgende|następna|nästa|далее|следующая|下一页|次へ|다음)(?: \pL+)?$`)
	nothingFound = regexp.MustCompile(`\b(?:no|zero) (?:\pL+ )?(?:results?|match\pL*|hits|articles|posts|stories|` +
		`items|records|documents)\b|` +
		`nothing (?:was )?(?:found|match)|(?:not|n t) (?:match|find|return) any|` +
		`keine (?:\pL+ )?(?:ergebnis|treffer|suchergebnis)|nichts gefunden|` +
		`aucun (?:résultat|article)|sin resultados|no (?:se encontr|hay resultados)|nenhum resultado|` +
		`nessun risultato|geen (?:zoek)?resultaten|` +
		`brak wyników|inga (?:träffar|resultat)|ничего не найдено|没有找到|見つかりません`)

	// commonWords occur in headlines on any topic, and are never used as queries.
	// The list is only English, so a common word of another language wastes a query.
	commonWords = whole(`about|after|again|against|ahead|amid|back|been|before|could|down|first|from|have|here|` +
		`into|just|last|more|most|news|next|` +
		`over|said|says|should|some|still|than|that|their|them|there|these|they|this|under|week|were|what|when|` +
		`where|which|while|will|with|would|years?|your`)
)

func whole(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^| )(?:` + words + `)(?: |$)`)
}

// lowerWords gives the words of names and labels in lower case, one space apart: "addToCart" is "add to cart".
func lowerWords(texts ...string) string {
	var out strings.Builder
	var last rune
	for _, r := range strings.Join(texts, " ") {
		if isLetter(r) {
			if out.Len() > 0 && (!isLetter(last) || unicode.IsLower(last) && unicode.IsUpper(r)) {
				out.WriteByte(' ')
			}
			out.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return out.String()
}

func isLetter(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsMark(r)
}
