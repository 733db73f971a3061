package harvest

import (
	"cmp"
	"context"
	"errors"
	"sync"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/render"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	renderTries = 2
	// A listing that shows fewLinks in its content has its news on top, and need not be worked again on a later visit.
	fewLinks = 5
)

// extractOrRender returns nil if there is no page to read after all. The result then has the reason.
func (h *Harvester) extractOrRender(
	ctx context.Context, j job.Job, html []byte, result *job.Result,
) (*extraction, error) {
	if j.Render != furrowv1.Render_RENDER_ALWAYS {
		plain, err := h.extract(ctx, j, j.URL, html)
		if err != nil || j.Render != furrowv1.Render_RENDER_AUTO || !plain.GetPage().GetNeedsJavascript() {
			return plain, err
		}
	}
	var first *extraction
	var extractErr error
	rendered, err := h.render(ctx, j, html, result.Answer, func(settled []byte) bool {
		first, extractErr = h.extract(ctx, j, j.URL, settled)
		if first == nil || first.GetPage().GetKind() == furrowv1.PageKind_PAGE_KIND_ARTICLE {
			return false
		}
		return !j.Again || first.contentLinks() < fewLinks
	})
	switch {
	case errors.Is(err, render.ErrTooLarge):
		result.Reason, result.Detail = furrowv1.Reason_REASON_TOO_LARGE, err.Error()
	case errors.Is(err, render.ErrInterrupted):
		result.Reason, result.Detail = furrowv1.Reason_REASON_RENDER_FAILED, err.Error()
	case err != nil || extractErr != nil:
		return nil, cmp.Or(err, extractErr)
	case rendered.Redirect != weburl.URL{}:
		redirectTo(result.Answer, j.URL, rendered.Redirect.String())
	default:
		result.Rendered = true
		return first, h.addLaterLinks(ctx, j, first, rendered)
	}
	return nil, nil
}

func (h *Harvester) render(
	ctx context.Context, j job.Job, html []byte, answer *job.Answer, explore func([]byte) bool,
) (rendered render.Result, err error) {
	var counting sync.Mutex
	request := render.Request{
		URL: j.URL, HTML: html, UserAgent: j.Settings.GetUserAgent(), Explore: explore,
		Timeout: j.Settings.GetTimeout().AsDuration(), MaxBytes: j.Settings.GetMaxPageBytes(),
		Load: func(ctx context.Context, sub render.Subrequest) (render.Reply, error) {
			response, err := h.load(ctx, j.Settings, sub)
			counting.Lock()
			defer counting.Unlock()
			answer.Sent, answer.Received = answer.Sent+response.Sent, answer.Received+response.Received
			return render.Reply{Status: response.Status, Header: response.Header, Body: response.Body}, err
		},
	}
	// The jar gives only names and values. The user's own cookies keep their domains, for the site's other hosts.
	for _, cookie := range j.Cookies {
		cookie := *cookie
		for _, own := range j.Settings.AccountCookies(j.URL) {
			if own.Name == cookie.Name {
				cookie.Domain, cookie.Path = own.Domain, own.Path
				cookie.Secure, cookie.HttpOnly = own.Secure, own.HttpOnly
			}
		}
		request.Cookies = append(request.Cookies, &cookie)
	}
	for range renderTries {
		if rendered, err = h.Browser.Render(ctx, request); !errors.Is(err, render.ErrInterrupted) {
			break
		}
	}
	return rendered, err
}

// addLaterLinks takes in what clicking and scrolling brought to light.
func (h *Harvester) addLaterLinks(ctx context.Context, j job.Job, first *extraction, rendered render.Result) error {
	for _, state := range rendered.More {
		later, err := h.extract(ctx, j, state.URL, state.HTML)
		if err != nil {
			return err
		}
		first.links = append(first.links, later.links...)
	}
	routes := make([]*furrowv1.Link, len(rendered.Routes))
	for i, route := range rendered.Routes {
		routes[i] = &furrowv1.Link{Url: route.String(), Place: furrowv1.LinkPlace_LINK_PLACE_CONTENT}
	}
	first.links = append(first.links, job.ResolveLinks(j.URL, "", routes)...)
	return nil
}

func (e *extraction) contentLinks() (count int) {
	for _, link := range e.links {
		if link.GetPlace() == furrowv1.LinkPlace_LINK_PLACE_CONTENT {
			count++
		}
	}
	return count
}

// isEmpty is true of a shell, a robot check and the like.
func (e *extraction) isEmpty() bool {
	page := e.GetPage()
	isOther := page.GetKind() == furrowv1.PageKind_PAGE_KIND_OTHER
	return page.GetNeedsJavascript() || isOther && e.contentLinks() < fewLinks
}
