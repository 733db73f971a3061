package outline

import (
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/location"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// Absolute resolves a reference against the page. It gives "" for anything but a web URL.
func (o *Outline) Absolute(ref string) string {
	return location.Resolve(o.URL, o.Base, ref)
}

// Locate resolves a reference against the page. It fails for anything but a web URL.
func (o *Outline) Locate(ref string) (location.Location, bool) {
	return location.Parse(o.Absolute(ref))
}

// isOwn is true of the page's URL, of its canonical URL, and of the story of which it is a copy or a later page.
func (o *Outline) isOwn(target location.Location) bool {
	if target.Covers(o.Location) {
		return true
	}
	if rest, found := strings.CutPrefix(o.Location.Path, target.Path+"/"); found && target.Path != "" {
		if rest == "amp" || rest == "print" || textutil.IsNumber(rest) || strings.HasPrefix(rest, "comment-page-") {
			return true
		}
	}
	canonical, ok := o.Locate(o.Canonical)
	return ok && target.Covers(canonical)
}

// LeadsHome is true of a block that is a link to the front page, as a site's name is.
func (o *Outline) LeadsHome(block int) bool {
	l := o.LinkIn(block)
	if l == nil || o.Blocks[block].LinkShare() < 0.9 || o.Location.IsFrontPage() {
		return false
	}
	target, _ := o.Locate(l.Href)
	return l.Rel == "home" || target.IsFrontPage()
}

// LinksAway is true if a block's first link is to another site.
func (o *Outline) LinksAway(block int) bool {
	l := o.LinkIn(block)
	if l == nil || o.Location.Host == "" {
		return false
	}
	if !textutil.HasAnyPrefix(l.Href, "http", "//") || strings.Contains(l.Href, o.Location.Host) {
		return false
	}
	target, ok := o.Locate(l.Href)
	return ok && !strings.HasSuffix(o.Location.Host, target.Host)
}

// LinksToOtherPost is true of a line that is wholly a link to another page of this site,
// unless that is the front page or an archive, as the links of bylines and labels are.
func (o *Outline) LinksToOtherPost(block int) bool {
	l := o.LinkIn(block)
	if l == nil || o.Blocks[block].LinkShare() < 0.8 || textutil.ContainsAny(l.Rel, "author", "tag", "category") {
		return false
	}
	target, ok := o.Locate(l.Href)
	return ok && target.Host == o.Location.Host && !o.isOwn(target) && !target.IsFrontPage() && !target.IsArchive()
}

// LinksBetween counts the links in the blocks between two.
func (o *Outline) LinksBetween(before, after int) (count int) {
	for i := range o.Links {
		l := &o.Links[i]
		if l.Block > before && l.Block < after && !strings.Contains(l.Href, "=") { // sharing buttons have queries
			count++
		}
	}
	return count
}

// LeadsToAuthor is true of a link to an author's page.
func LeadsToAuthor(l *Link) bool {
	return textutil.ContainsAny(l.Href, "/author/", "/authors/", "/autor/", "/autoren/", "/auteur/", "/autore/",
		"?author=")
}

// IsGenericAnchor is true of an anchor such as "Read more", which says nothing about its target.
func IsGenericAnchor(anchor string) bool {
	if len(anchor) > 30 {
		return false
	}
	words := strings.Trim(anchor, " .…»›>→[]()")
	switch string(textutil.AppendLower(make([]byte, 0, 32), words)) {
	case "read more", "more", "continue", "continue reading", "read on", "full story",
		"read the full story", "read full article", "read article", "read story", "read", "details",
		"learn more", "find out more", "view", "here", "click here", "link", "weiterlesen", "mehr",
		"lire la suite", "leer más", "leggi tutto", "leia mais", "lees meer":
		return true
	}
	return false
}
