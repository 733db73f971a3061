package crawl

import (
	"cmp"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// ruledOut lists the reasons that a change of settings can take back.
func ruledOut() []furrowv1.Reason {
	return []furrowv1.Reason{
		furrowv1.Reason_REASON_OUT_OF_SCOPE, furrowv1.Reason_REASON_TOO_DEEP, furrowv1.Reason_REASON_EXCLUDED, furrowv1.Reason_REASON_BLOCKED,
		furrowv1.Reason_REASON_URL_TOO_LONG, furrowv1.Reason_REASON_SITE_BUDGET, furrowv1.Reason_REASON_TOO_OLD, furrowv1.Reason_REASON_OUT_OF_FOCUS,
	}
}

// unreached lists the reasons of an address that gave no page.
func unreached() []furrowv1.Reason {
	return []furrowv1.Reason{
		furrowv1.Reason_REASON_PRIVATE_ADDRESS, furrowv1.Reason_REASON_HTTP_ERROR, furrowv1.Reason_REASON_SERVER_ERROR,
		furrowv1.Reason_REASON_NETWORK_ERROR, furrowv1.Reason_REASON_TIMEOUT, furrowv1.Reason_REASON_HOST_DOWN,
		furrowv1.Reason_REASON_BAD_REDIRECT, furrowv1.Reason_REASON_UNREADABLE, furrowv1.Reason_REASON_PLUGIN_FAILED, furrowv1.Reason_REASON_RENDER_FAILED,
	}
}

// worthWarning lists the reasons that the user should hear of when they befall a seed.
func worthWarning() []furrowv1.Reason {
	return append(unreached(), furrowv1.Reason_REASON_ROBOTS_DISALLOWED, furrowv1.Reason_REASON_BLOCKED,
		furrowv1.Reason_REASON_URL_TOO_LONG, furrowv1.Reason_REASON_DOWNLOAD, furrowv1.Reason_REASON_TOO_LARGE)
}

// wasRequested is false while an address is new or waiting, or was kept out by the crawl's own rules.
func wasRequested(reason furrowv1.Reason) bool {
	switch reason {
	case furrowv1.Reason_REASON_UNSPECIFIED, furrowv1.Reason_REASON_WAITING, furrowv1.Reason_REASON_NOFOLLOW, furrowv1.Reason_REASON_TRAP:
		return false
	default:
		return !slices.Contains(ruledOut(), reason)
	}
}

// inWords is the detail, or the reason's general meaning if there is none.
func inWords(reason furrowv1.Reason, detail string) string {
	return cmp.Or(detail, map[furrowv1.Reason]string{
		furrowv1.Reason_REASON_UNSPECIFIED:      "no page that the crawl fetched links to it",
		furrowv1.Reason_REASON_WAITING:          "it is in the frontier",
		furrowv1.Reason_REASON_NOT_ARTICLE:      "it is a listing or another page without a story",
		furrowv1.Reason_REASON_FEED:             "it was read as a feed or sitemap",
		furrowv1.Reason_REASON_NOINDEX:          "the page asks not to be indexed",
		furrowv1.Reason_REASON_NEEDS_JAVASCRIPT: "it needs JavaScript to show its content: crawl with --render auto",
		furrowv1.Reason_REASON_EXPIRED:          "it was fetched long ago, and retention has removed it",
		furrowv1.Reason_REASON_OUT_OF_SCOPE:     "it is on none of the seeds' sites",
		furrowv1.Reason_REASON_BLOCKED:          "its domain is blocked",
		furrowv1.Reason_REASON_NOFOLLOW:         "every link to it is marked nofollow",
	}[reason])
}

// wasRead is true of an address whose page the crawl has made something of. A later visit never takes that back by failing.
func wasRead(reason furrowv1.Reason) bool {
	switch reason {
	case furrowv1.Reason_REASON_DELIVERED, furrowv1.Reason_REASON_DUPLICATE, furrowv1.Reason_REASON_OFF_TOPIC, furrowv1.Reason_REASON_NOT_ARTICLE,
		furrowv1.Reason_REASON_FEED, furrowv1.Reason_REASON_NOINDEX, furrowv1.Reason_REASON_RETIRED, furrowv1.Reason_REASON_NEEDS_JAVASCRIPT:
		return true
	default:
		return false
	}
}
