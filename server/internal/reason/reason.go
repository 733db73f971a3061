// Package reason sorts the reasons of URLs into kinds, and puts them in words.
package reason

import "slices"

// RuledOut lists the reasons that a change of settings can take back.
func RuledOut() []Reason {
	return []Reason{OutOfScope, TooDeep, Excluded, Blocked, URLTooLong, SiteBudget, TooOld, OutOfFocus, Unpromising}
}

// Unreached lists the reasons of a URL that gave no page.
func Unreached() []Reason {
	return []Reason{
		PrivateAddress, HTTPError, ServerError, NetworkError, Timeout, HostDown,
		BadRedirect, Unreadable, PluginFailed, RenderFailed, WorkerLost, BotChallenge,
	}
}

// WorthWarning lists the reasons that the user should hear of when they befall a seed.
func WorthWarning() []Reason {
	return append(Unreached(), RobotsDisallowed, Blocked, URLTooLong, Download, NoText, TooLarge)
}

// WasRequested is false while a URL is new or waiting, or was kept out by the crawl's own rules.
func WasRequested(r Reason) bool {
	switch r {
	case None, Waiting, NoFollow, Trap:
		return false
	default:
		return !slices.Contains(RuledOut(), r)
	}
}

// WasRead is true of a URL whose page the crawl has made something of. A later visit never takes that back by failing.
func WasRead(r Reason) bool {
	switch r {
	case Delivered, Duplicate, OffTopic, NotArticle, Feed, NoIndex, Retired, NeedsJavaScript:
		return true
	default:
		return false
	}
}

// InWords is the detail, or the reason's general meaning if there is none.
func InWords(r Reason, detail string) string {
	if detail != "" {
		return detail
	}
	return map[Reason]string{
		None:            "no page that the crawl fetched links to it",
		Waiting:         "it is in the frontier",
		NotArticle:      "it is a listing or another page without a story",
		Feed:            "it was read as a feed or sitemap",
		NoIndex:         "the page asks not to be indexed",
		NeedsJavaScript: "it needs JavaScript to show its content",
		Expired:         "it was fetched long ago, and retention has removed it",
		OutOfScope:      "it is on none of the seeds' sites",
		Blocked:         "its domain is blocked",
		NoFollow:        "every link to it is marked nofollow",
	}[r]
}
