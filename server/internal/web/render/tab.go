package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/furrow/furrow/server/internal/web/weburl"
)

const (
	// openLimit is how long a browser may take over an empty tab before it counts as hung.
	openLimit = 30 * time.Second
	// worldName names the isolated world of our scripts, which the page's own cannot reach.
	worldName = "furrow"
)

var (
	errNoAnswer = errors.New("no answer within the timeout")
	errCrashed  = errors.New("the tab crashed")
)

// tab is one page in a browser context of its own.
type tab struct {
	req Request
	// ctx ends at the timeout, on a crash, or with the caller's.
	ctx    context.Context
	close  func()
	target *chromedp.Target
	world  runtime.ExecutionContextID
	relay  *relay
	// stopAt is when waiting and clicking stop, to leave time for reading the page.
	stopAt time.Time
}

func openTab(caller context.Context, p *process, req Request) (*tab, error) {
	session, closeSession := chromedp.NewContext(p.ctx, chromedp.WithNewBrowserContext())
	ctx, interrupt := context.WithCancelCause(session)
	forgetCaller := context.AfterFunc(caller, func() { interrupt(caller.Err()) })
	t := &tab{req: req, ctx: ctx, relay: newRelay(req)}
	t.close = func() {
		forgetCaller()
		interrupt(nil)
		t.relay.wait()
		closeSession()
	}

	watchdog := time.AfterFunc(openLimit, p.kill)
	defer watchdog.Stop()
	if err := chromedp.Do(session, chromedp.Func(t.prepare)); err != nil {
		t.close()
		return nil, err
	}
	if err := chromedp.Listen(ctx, func(event any) {
		if _, crashed := event.(*inspector.EventTargetCrashed); crashed {
			interrupt(errCrashed)
		}
		t.relay.observe(ctx, t.target, event)
	}); err != nil {
		t.close()
		return nil, err
	}
	timeout := time.AfterFunc(req.Timeout, func() { interrupt(errNoAnswer) })
	context.AfterFunc(ctx, func() { timeout.Stop() })
	t.stopAt = time.Now().Add(req.Timeout - min(req.Timeout/3, 3*time.Second))
	return t, nil
}

func (t *tab) prepare(ctx context.Context, target *chromedp.Target) error {
	t.target = target
	for _, c := range t.req.Cookies {
		cookie := &network.CookieParam{
			Name: c.Name, Value: c.Value, URL: t.req.URL.String(), Domain: c.Domain, Path: cmp.Or(c.Path, "/"),
			Secure: c.Secure, HTTPOnly: c.HttpOnly,
		}
		// One at a time, so that a cookie which the browser rejects costs only itself.
		_ = send(ctx, target, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{cookie}})
	}
	agent := emulation.SetUserAgentOverrideParams{UserAgent: t.req.UserAgent}
	noPeers := page.AddScriptToEvaluateOnNewDocumentParams{Source: noPeersScript}
	stay := page.AddScriptToEvaluateOnNewDocumentParams{Source: stayScript, WorldName: worldName}
	return errors.Join(
		// chromedp would mirror every change of the document, which nothing here reads.
		send(ctx, target, css.Disable, cdp.Empty{}),
		send(ctx, target, dom.Disable, cdp.Empty{}),
		send(ctx, target, fetch.Enable, fetch.EnableParams{}),
		send(ctx, target, emulation.SetUserAgentOverride, agent),
		send(ctx, target, page.AddScriptToEvaluateOnNewDocument, noPeers),
		send(ctx, target, page.AddScriptToEvaluateOnNewDocument, stay),
	)
}

// load shows the document afresh and waits until it is idle.
func (t *tab) load() error {
	if t.world != 0 {
		// From one of its own hash routes, the page's URL would be no new load.
		if err := send(t.ctx, t.target, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
			return err
		}
	}
	t.relay.expectDocument()
	loaded, err := cdp.Call(t.ctx, t.target, page.Navigate, page.NavigateParams{URL: t.req.URL.String()})
	if err != nil {
		return cmp.Or(context.Cause(t.ctx), err)
	}
	if loaded.ErrorText != "" {
		return errors.New(loaded.ErrorText)
	}
	params := page.CreateIsolatedWorldParams{FrameID: loaded.FrameID, WorldName: worldName}
	world, err := cdp.Call(t.ctx, t.target, page.CreateIsolatedWorld, params)
	if err != nil {
		return cmp.Or(context.Cause(t.ctx), err)
	}
	t.world = world.ExecutionContextID
	if err := t.waitIdle(firstQuiet); err != nil {
		return err
	}
	// Otherwise a "back" button would lead to the blank page before this one.
	return send(t.ctx, t.target, page.ResetNavigationHistory, cdp.Empty{})
}

// redirect gives the URL for which the page last tried to leave.
func (t *tab) redirect() (weburl.URL, bool) {
	exits, _ := evaluate[[]string](t, "exits")
	if len(exits) == 0 {
		return weburl.URL{}, false
	}
	target, err := weburl.Parse(exits[len(exits)-1])
	return target, err == nil && target != t.req.URL
}

func (t *tab) snapshot() (State, error) {
	got, err := evaluate[struct{ URL, HTML string }](t, fmt.Sprintf(snapshotScript, t.req.MaxBytes+1))
	if err != nil {
		return State{}, err
	}
	if int64(len(got.HTML)) > t.req.MaxBytes {
		return State{}, ErrTooLarge
	}
	url, err := weburl.Parse(got.URL)
	return State{URL: url, HTML: []byte(got.HTML)}, err
}

func (t *tab) outOfTime() bool {
	return time.Now().After(t.stopAt)
}

// interrupted reports whether something other than the timeout ended the tab.
func (t *tab) interrupted() bool {
	select {
	case <-chromedp.FromContext(t.ctx).Browser.LostConnection:
		return true
	default:
		return t.ctx.Err() != nil && !errors.Is(context.Cause(t.ctx), errNoAnswer)
	}
}

func evaluate[T any](t *tab, script string) (T, error) {
	inWorld := func(p *runtime.EvaluateParams) { p.ContextID = t.world }
	value, err := chromedp.Evaluate[T](script, inWorld, chromedp.EvalAwaitPromise)(t.ctx, t.target)
	if err != nil {
		return value, cmp.Or(context.Cause(t.ctx), err)
	}
	return value, nil
}

func send[P, R any](ctx context.Context, target *chromedp.Target, command cdp.Command[P, R], params P) error {
	if _, err := cdp.Call(ctx, target, command, params); err != nil {
		return fmt.Errorf("%s: %w", command.Method, err)
	}
	return nil
}
