package render

import (
	"regexp"
	"strings"
)

// control is something that can be clicked, and is no ordinary link.
type control struct {
	Label string
	// Around is the nearest other text, which tells one "Read on" from the next.
	Around string
	// Names are its id, classes and the like.
	Names  string
	Button bool
}

var (
	moreLabel = regexp.MustCompile(`(?i)^\PL*(?:(?:load|show|see|view|display)(?: \d+)? (?:more|older|` +
		`all)|more|older|next|` +
		`mehr (?:laden|anzeigen)|weitere|ältere|nächste|(?:voir|afficher|charger) (?:plus|davantage)|plus d|suivant|` +
		`(?:cargar|ver|mostrar|carregar) (?:más|mais)|más|mais|siguiente|` +
		`(?:carica|mostra|vedi) (?:altr.|di più)|altri|` +
		`(?:laad|toon) meer|meer|(?:pokaż|załaduj|wczytaj) więcej|(?:visa|ladda) (?:fler|mer)|` +
		`(?:показать|загрузить) ещ.)(?:\PL|$)`)
	moreName = regexp.MustCompile(`(?i)(?:load|show)[-_]?more`)

	riskyWords = `(?:log ?(?:in|out|on|off)|sign ?(?:in|up|out)|register|join|account|(?:un)?subscri\pL+|` +
		`newsletter|buy|order|pay|purchase|` +
		`checkout|cart|basket|donate|upgrade|trial|delete|remove|send|submit|save|share|like|follow|vote|reply|` +
		`comments?|report (?:this|abuse)|` +
		`accept|agree|allow|confirm|download|print|` +
		`a[nb]melden|einloggen|registrieren|abonn\pL+|abo|kaufen|bestellen|warenkorb|löschen|senden|` +
		`akzeptieren|zustimmen|` +
		`(?:dé)?connexion|connecter|inscri\pL+|acheter|panier|supprimer|envoyer|accepter|` +
		`sesión|acceder|suscr\pL+|reg[ií]str[ao]\pL*|comprar?|carrito|eliminar|enviar|aceptar|entrar|assin[ae]r?|` +
		`accedi|abbonati|iscriviti|acquista|accett[ao]|inloggen|aanmelden|kopen|zaloguj|kup|prenumer\pL+|logga in|` +
		`köp|войти|купить|подписаться)`
	riskyAnywhere = regexp.MustCompile(`(?i)(?:^|\PL)` + riskyWords + `(?:\PL|$)`)
	riskyOpening  = regexp.MustCompile(`(?i)^\PL*` + riskyWords + `(?:\PL|$)`)
	riskyName     = regexp.MustCompile(`(?i)log-?(?:in|out)|sign-?(?:in|up|out)|subscribe|checkout|` +
		`(?:^|\PL)(?:buy|cart|delete)(?:\PL|$)`)
)

func (c control) key() string {
	return c.Label + "\n" + c.Around
}

// kind identifies a control by its label and names alone, so it stays the same when the list around it changes.
func (c control) kind() string {
	return c.Label + "\n" + c.Names
}

func (c control) isShort() bool {
	return len(strings.Fields(c.Label)) <= 4
}

// loadsMore reports whether the control continues the list.
func (c control) loadsMore() bool {
	return c.isSafe() && (c.isShort() && moreLabel.MatchString(c.Label) || moreName.MatchString(c.Names))
}

// isSafe keeps away from accounts and money. A headline may say "buy" and still be clicked.
func (c control) isSafe() bool {
	if riskyName.MatchString(c.Names) || c.Label == "" && !moreName.MatchString(c.Names) {
		return false
	}
	if c.Button || c.isShort() {
		return !riskyAnywhere.MatchString(c.Label)
	}
	return !riskyOpening.MatchString(c.Label)
}
