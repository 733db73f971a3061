package extract

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxNotice is the most text that an error page or a wall is expected to have.
const maxNotice = 1500

// noticeTitle matches the whole titles of error pages, robot checks and walls, and of a site's own small print.
var noticeTitle = regexp.MustCompile(`(?i)^[^\pL\d]*` +
	`(?:(?:oops|sorry|error|fehler|erreur|40[0-4]|410|50[0-4])[^\pL\d]*)*(?:` +
	`(?:(?:the|this|that) )?(?:page|article|story|file|content|nothing|site)? ?(?:you .{0,30})?` +
	`(?:was |is |could |can)?(?:not|n.t|no longer) (?:be )?(?:found|available|exist)|` +
	`(?:page |service |temporarily )+unavailable|nothing (?:found|here)|` +
	`we (?:couldn.t|could not|can.t|cannot) find .{0,40}|.{0,20}page (?:doesn.t|does not) exist|` +
	`access denied|forbidden|internal server error|bad gateway|something went wrong|an error (?:has )?occurred|` +
	`(?:down for|under) maintenance|` +
	`just a moment|one more step|attention required|pardon our interruption|` +
	`(?:security|human|bot) (?:check|verification)|` +
	`are you (?:a )?(?:robot|human)|` +
	`(?:verify|verifying|confirm|making sure)(?: that)? you(?: are|.re) (?:not )?(?:a )?(?:human|robot|bot)|` +
	`checking your browser.*|` +
	`before you continue.*|we (?:value|care about|respect) your privacy|your privacy(?: choices| matters)?|` +
	`(?:we|this (?:web)?site) uses? cookies|cookies?(?: consent| settings| preferences| notice| policy)?|` +
	`privacy (?:policy|notice|statement|settings)|terms(?: of (?:use|service)|.{0,20} conditions)|legal notice|` +
	`impressum|datenschutzerklärung|mentions légales|aviso legal|` +
	`log ?in|sign in|about us|contact us|` +
	`seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|pagina non trovata|` +
	`pagina niet gevonden|)[^\pL\d]*$`)

// noticeTopics are what walls speak of. Each holds other wordings of one thing, in lower case.
var noticeTopics = [][]string{
	{
		"not a robot", "not a bot", "you are a robot", "you are human", "you are a human", "you're human",
		"kein roboter", "pas un robot", "no eres un robot",
	},
	{
		"unusual traffic", "unusual activity", "suspicious activity",
		"automated requests", "automated queries", "automated access",
	},
	{
		"your browser", "your network", "your connection", "your ip address", "your request",
		"ihr browser", "ihrem browser", "votre navigateur", "tu navegador",
	},
	{"captcha", "press and hold", "press & hold", "security check", "ray id", "incident id", "reference id"},
	{"enable javascript", "enable cookies", "javascript and cookies", "javascript is disabled", "ad blocker"},
	{
		"we use cookies", "partners use cookies", "our partners",
		"unsere partner", "nos partenaires", "nuestros socios", "nostri partner",
	},
	{
		"accept all", "reject all",
		"alle akzeptieren", "tout accepter", "aceptar todo", "accetta tutto", "alles accepteren",
	},
	{
		"your consent", "your personal data", "privacy settings",
		"ihre einwilligung", "ihre zustimmung", "votre consentement", "tu consentimiento",
	},
}

// isNotice is true of a page that answers in place of the one that was asked for.
func (p *page) isNotice(size int) bool {
	if p.meta.article == nil && isNoticeTitle(p.headline) {
		return true
	}
	if size > maxNotice {
		return false
	}
	if isNoticeTitle(p.withoutSiteName(p.title)) || size < leastStory && p.asksForPassword() {
		return true
	}
	if size == 0 {
		return false
	}
	// A story about cookies or errors speaks of them in the third person.
	text := strings.ToLower(p.plainText())
	if containsAny(text[:min(len(text), 300)], "we use cookies", "site uses cookies", "we and our partners",
		"wir verwenden cookies", "wir und unsere partner", "nous utilisons des cookies", "utilizamos cookies",
		"page you requested", "page you are looking for", "page you were looking for",
		"page you're looking for", "page you’re looking for", "enable javascript", "your browser before") {
		return true
	}
	return !p.meta.claimsArticle() && countTopics(strings.ToLower(p.headline)+" "+text) >= 3 && !p.isCredited()
}

func isNoticeTitle(title string) bool {
	return len(title) < 100 && noticeTitle.MatchString(title) && len(wordsOf(title)) > 0
}

func countTopics(text string) (count int) {
	for _, wordings := range noticeTopics {
		if containsAny(text, wordings...) {
			count++
		}
	}
	return count
}

// asksForPassword is true of a post that shows a password form in place of its text.
func (p *page) asksForPassword() bool {
	return slices.ContainsFunc(p.elements, func(e element) bool {
		return e.node.DataAtom == atom.Form && strings.Contains(e.class, "post-password")
	})
}

// needsJavaScript is true of a page with scripts and next to no content.
func (p *page) needsJavaScript() bool {
	if teasers, _ := p.teasersInContent(); len(p.scripts) == 0 || teasers >= 2 || p.bodySize() >= leastStory {
		return false
	}
	asks := namesJavaScript(clip(p.text, 500)) ||
		slices.ContainsFunc(p.noscripts, func(n noscript) bool { return namesJavaScript(n.markup) })
	return asks || slices.ContainsFunc(p.elements, isEmptyMount) || len(p.text) < 30 && len(p.links) == 0
}

func namesJavaScript(text string) bool {
	return strings.Contains(strings.ToLower(text), "javascript")
}

// isEmptyMount is true of an element that waits for a script to put the page into it.
func isEmptyMount(e element) bool {
	if e.text.size() >= 30 {
		return false
	}
	switch attr(e.node, "id") {
	case "root", "app", "__next", "__nuxt", "___gatsby", "main", "content":
		return true
	}
	return e.node.Data == "app-root" || e.node.DataAtom == atom.Main || e.node.DataAtom == atom.Article
}
