package body

import (
	"regexp"
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/credit"
	"github.com/furrow/furrow/plugins/internal/extract/hint"
	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

var paywallNotice = regexp.MustCompile(`(?:subscribe|sign in|log in|register|subscription)\b.{0,40}\b` +
	`(?:to (?:continue|keep) reading|to read (?:the (?:full|rest)|this|on))|` +
	`(?:continue|keep) reading\b.{0,30}\b(?:subscri|sign in|log in)|` +
	`(?:article|story|content) is (?:only |exclusively )?` +
	`(?:for|available to|reserved for) (?:\pL+ )?(?:subscribers|members)|` +
	`to (?:continue reading|(?:read|view) the (?:full|rest of th\pL+) (?:story|article))` +
	`\b.{0,20}\b(?:subscribe|sign in|log in|register)|` +
	`réservée? aux abonnés|nur für abonnenten|weiterlesen mit|exclusivo para suscriptores|riservato agli abbonati`)

// IsPartial is true if the text stops short at a paywall.
func IsPartial(doc *outline.Outline, meta *metadata.Metadata, story *Story) bool {
	size := story.Size()
	return story.Withheld || size <= 2*MaxNotice && endsInPaywallNotice(doc, story) ||
		size < MaxNotice && IsPaid(doc, meta, story)
}

// IsPaid is true if the page marks its story as paid, in any way.
func IsPaid(doc *outline.Outline, meta *metadata.Metadata, story *Story) bool {
	return story.Withheld || meta.IsPaid() || endsInPaywallNotice(doc, story) || endsInPaywallBox(doc, story)
}

func endsInPaywallNotice(doc *outline.Outline, story *Story) bool {
	last := story.HeadlineBlock
	if len(story.Body) > 0 {
		last = story.Last()
	}
	for i := max(last-1, 0); i < min(last+8, len(doc.Blocks)); i++ {
		if isPaywallNotice(doc.BlockText(i)) {
			return true
		}
	}
	return false
}

func isPaywallNotice(line string) bool {
	line = strings.ToLower(textutil.Clip(line, 400))
	if !textutil.ContainsAny(line, "read", "subscri", "member", "abonn", "weiterlesen", "suscri", "abbonat") {
		return false
	}
	// The pattern is slow, and each of its wordings has one of these.
	mayMatch := textutil.ContainsAny(line, "continue reading", "keep reading", "to read ", "to view the ",
		"article is ", "story is ", "content is ", "abonn", "weiterlesen", "suscri", "abbonat")
	return mayMatch && paywallNotice.MatchString(line)
}

// cutAtPaywallNotice ends the body at a notice that is written into it, with the offer below.
func (f *finder) cutAtPaywallNotice() {
	below := 0
	for n := len(f.Body) - 1; n > 0 && below < MaxNotice; n-- {
		b, text := &f.Blocks[f.Body[n]], f.BlockText(f.Body[n])
		if b.Size < credit.MaxLine && !b.Quoted && !strings.ContainsAny(text, `"“«„`) && isPaywallNotice(text) {
			f.Body, f.Withheld = f.Body[:n], true
			return
		}
		below += b.Size
	}
}

func endsInPaywallBox(doc *outline.Outline, story *Story) bool {
	if len(story.Body) == 0 {
		return false
	}
	end := doc.Blocks[story.Last()].Text.To
	return slices.ContainsFunc(doc.Elements, func(e outline.Element) bool {
		return e.Hints&hint.Paywall != 0 && e.Text.Size() > 0 && e.Text.From >= end && e.Text.From < end+200
	})
}

// markLocked marks the hidden boxes of a paid story and all inside them, which are never taken for its body.
func (f *finder) markLocked() {
	paid := f.meta.IsPaid()
	f.locked = make([]bool, len(f.Elements))
	for i := 1; i < len(f.Elements); i++ {
		e := &f.Elements[i]
		isHidden := e.Hints&hint.Hidden != 0 && (paid || (e.Hints|f.Elements[e.Parent].Hints)&hint.Paywall != 0)
		f.locked[i] = f.locked[e.Parent] || isHidden && !e.Blocks.Contains(f.HeadlineBlock)
	}
}
