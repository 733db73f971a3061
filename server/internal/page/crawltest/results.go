package crawltest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/fetch"
	"github.com/furrow/furrow/server/internal/web/newsgen"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Page gives the result of a request for a URL.
type Page func(weburl.URL) *job.Result

// With changes each of a page's results.
func (p Page) With(change func(*job.Result)) Page {
	return func(at weburl.URL) *job.Result {
		result := p(at)
		change(result)
		return result
	}
}

// Listing is a page without a story.
func Listing(links ...string) Page {
	return func(at weburl.URL) *job.Result {
		return &job.Result{
			Answer:  &job.Answer{Response: fetch.Response{Status: http.StatusOK}, Reason: reason.NotArticle},
			Page:    &furrowv1.Page{Url: at.Normalize().String(), Kind: furrowv1.PageKind_PAGE_KIND_LISTING},
			Links:   Links(at, furrowv1.LinkPlace_LINK_PLACE_CONTENT, links...),
			Verdict: &furrowv1.Verdict{},
		}
	}
}

// Feed is a feed with these entries.
func Feed(links ...string) Page {
	return func(at weburl.URL) *job.Result {
		result := Listing()(at)
		result.Reason, result.Verdict = reason.Feed, nil
		result.Links = Links(at, furrowv1.LinkPlace_LINK_PLACE_FEED_ENTRY, links...)
		return result
	}
}

// Sitemap is a sitemap whose entries all have one date.
func Sitemap(date time.Time, links ...string) Page {
	return Feed(links...).With(func(r *job.Result) {
		for _, link := range r.Links {
			link.Place, link.PublishedAt = furrowv1.LinkPlace_LINK_PLACE_SITEMAP_ENTRY, timestamppb.New(date)
		}
	})
}

// Article is on topic. Its text follows from its headline, so two with one headline are copies.
func Article(headline string, links ...string) Page {
	return func(at weburl.URL) *job.Result {
		result := Listing(links...)(at)
		page := result.Page
		page.Kind, page.Headline, page.Text = furrowv1.PageKind_PAGE_KIND_ARTICLE, headline, Text(headline)
		result.Reason = reason.None
		result.Verdict = &furrowv1.Verdict{Relevant: true, Relevance: 1}
		result.Story = &dedup.Story{
			Fingerprint: dedup.New(headline, page.GetText()),
			Site:        at.Site(),
			Canonical:   page.GetUrl(),
		}
		return result
	}
}

// OffTopic is an Article that the classifier rejects.
func OffTopic(headline string, links ...string) Page {
	return Article(headline, links...).With(func(r *job.Result) { r.Verdict = &furrowv1.Verdict{} })
}

// Text is that of the Article with a headline.
func Text(headline string) string {
	random := rand.New(rand.NewPCG(xxhash.Sum64String(headline), 0))
	words := make([]string, 80)
	for i := range words {
		words[i] = newsgen.Word(random.IntN(5000))
	}
	return strings.Join(words, " ") + "."
}

// Redirect leads to another URL.
func Redirect(to string) Page {
	return func(at weburl.URL) *job.Result {
		result := Status(http.StatusFound)(at)
		result.Reason, result.Redirect = reason.Redirected, Must(at.Resolve(to))
		return result
	}
}

// Status is an answer without a page.
func Status(status int) Page {
	return func(weburl.URL) *job.Result {
		answer := &job.Answer{
			Response: fetch.Response{Status: status},
			Reason:   reason.HTTPError,
			Detail:   fmt.Sprint("HTTP ", status),
		}
		if status >= http.StatusInternalServerError {
			answer.Reason = reason.ServerError
		}
		return &job.Result{Answer: answer}
	}
}

// Links are some links in one place of a page.
func Links(at weburl.URL, place furrowv1.LinkPlace, hrefs ...string) []job.Link {
	links := make([]*furrowv1.Link, len(hrefs))
	for i, href := range hrefs {
		links[i] = &furrowv1.Link{Url: href, Place: place}
	}
	return job.ResolveLinks(at, "", links)
}
