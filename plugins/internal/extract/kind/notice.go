package kind

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/furrow/furrow/plugins/internal/extract/body"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
	"github.com/furrow/furrow/plugins/sdk"
)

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

// noticeTopics are the subjects of such pages. Each list holds the wordings of one subject, in lower case.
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

// isNotice is true of an error page, a robot check or a consent wall.
func isNotice(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, size int) bool {
	if meta.Article == nil && isNoticeTitle(story.Headline) {
		return true
	}
	if size > body.MaxNotice {
		return false
	}
	if isNoticeTitle(meta.Site.TrimFrom(doc.Title)) || size < body.MinStory && asksForPassword(doc) {
		return true
	}
	if size == 0 {
		return false
	}
	text := strings.ToLower(story.PlainText())
	opening := text[:min(len(text), 300)]
	// A video player also asks for JavaScript, but then a story goes on around it.
	if strings.Contains(opening, "enable javascript") && !hasStoryBesideNotice(doc, meta, story, text) {
		return true
	}
	// A story about cookies or errors speaks of them in the third person.
	if textutil.ContainsAny(opening, "we use cookies", "site uses cookies", "we and our partners",
		"wir verwenden cookies", "wir und unsere partner", "nous utilisons des cookies", "utilizamos cookies",
		"page you requested", "page you are looking for", "page you were looking for",
		"page you're looking for", "page you’re looking for", "your browser before") {
		return true
	}
	return !meta.ClaimsArticle() && countTopics(strings.ToLower(story.Headline)+" "+text) >= 3 &&
		!isCredited(doc, meta, story)
}

// hasStoryBesideNotice is true if a text goes on after asking for JavaScript, under a story's headline or metadata.
func hasStoryBesideNotice(doc *outline.Outline, meta *metadata.Metadata, story *body.Story, text string) bool {
	rest := body.WithoutScriptNotice(text)
	return len(rest) >= body.MinClaimedStory && countTopics(rest) == 0 &&
		(meta.ClaimsArticle() || isHeadedAsStory(doc, meta, story))
}

func isNoticeTitle(title string) bool {
	return len(title) < 100 && noticeTitle.MatchString(title) && len(textutil.Words(title)) > 0
}

func countTopics(text string) (count int) {
	for _, wordings := range noticeTopics {
		if textutil.ContainsAny(text, wordings...) {
			count++
		}
	}
	return count
}

// asksForPassword is true of a post that shows a password form in place of its text.
func asksForPassword(doc *outline.Outline) bool {
	return slices.ContainsFunc(doc.Elements, func(e outline.Element) bool {
		return e.Node.DataAtom == atom.Form && strings.Contains(e.Class, "post-password")
	})
}

// NeedsJavaScript is true of a page with scripts and next to no content.
func NeedsJavaScript(doc *outline.Outline, story *body.Story) bool {
	teasers, _ := teasersInContent(doc, story)
	if len(doc.Scripts) == 0 || teasers >= 2 || story.Size() >= body.MinStory {
		return false
	}
	asks := namesJavaScript(textutil.Clip(doc.Text, 500)) ||
		slices.ContainsFunc(doc.Noscripts, func(n outline.Noscript) bool { return namesJavaScript(n.Markup) })
	isShown := func(l outline.Link) bool { return l.Block >= 0 || l.Place == sdk.PlaceFrame }
	isBlank := len(doc.Text) < 30 && !slices.ContainsFunc(doc.Links, isShown)
	return asks || isBlank || slices.ContainsFunc(doc.Elements, isEmptyMount)
}

func namesJavaScript(text string) bool {
	return strings.Contains(strings.ToLower(text), "javascript")
}

// isEmptyMount is true of an element that waits for a script to put the page into it.
func isEmptyMount(e outline.Element) bool {
	if e.Text.Size() >= 30 {
		return false
	}
	switch outline.Attr(e.Node, "id") {
	case "root", "app", "__next", "__nuxt", "___gatsby", "main", "content":
		return true
	}
	return e.Node.Data == "app-root" || e.Node.DataAtom == atom.Main || e.Node.DataAtom == atom.Article
}
