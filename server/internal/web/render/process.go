package render

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

const stopGrace = 3 * time.Second

// offlineFlags fail whatever interception does not see. No name or literal
// address resolves, and if one did, it would go to a proxy that does not.
var offlineFlags = []string{
	// The caret matters. The widely quoted "~NOTFOUND" is passed on to the resolver,
	// which then connects a UDP socket to a public address to test for IPv6.
	"host-resolver-rules=MAP * ^NOTFOUND",
	"proxy-server=http://nowhere.invalid",
	"proxy-bypass-list=<-loopback>",
	"disable-quic",
	// WebRTC's UDP needs no resolver. Chrome reads the first flag, its headless shell the second.
	"webrtc-ip-handling-policy=disable_non_proxied_udp",
	"force-webrtc-ip-handling-policy=disable_non_proxied_udp",
}

var otherFlags = []string{
	"headless", "disable-gpu", "disable-dev-shm-usage", "mute-audio", "window-size=1280,2000",
	"no-first-run", "no-default-browser-check", "password-store=basic", "use-mock-keychain",
	"disable-background-networking", "disable-component-update", "disable-sync", "disable-breakpad", "no-pings",
	// Some components ask for updates all the same, unless there is nowhere to ask.
	"component-updater=url-source=about:blank",
	"disable-extensions", "disable-default-apps", "disable-component-extensions-with-background-pages",
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	"deny-permission-prompts", "blink-settings=imagesEnabled=false", "js-flags=--max-old-space-size=512",
	// A frame in a process of its own would escape its tab's interception, and so load nothing.
	"disable-site-isolation-trials",
	// IsolateSandboxedIframes would put frames in other processes too.
	// The next two features use multicast, the four after them would call Google, and the rest are wasted work.
	"disable-features=IsolateSandboxedIframes,MediaRouter,WebRtcHideLocalIpsWithMdns," +
		"AutofillServerCommunication,NetworkTimeServiceQuerying,Translate,OptimizationHints," +
		"SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
}

// process is one run of Chromium. chromedp talks to it through a pipe, so no
// other user can, and it exits when the pipe closes, however this program ends.
// chromedp also turns the sandbox off for root, as whom it cannot work.
type process struct {
	// ctx ends with the process.
	ctx context.Context
	// kill returns once the process and its profile are gone.
	kill context.CancelFunc
}

func start(ctx context.Context, path string) (*process, error) {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		// This keeps the browser from using the desktop's services over D-Bus.
		chromedp.Env("DBUS_SYSTEM_BUS_ADDRESS=disabled:", "DBUS_SESSION_BUS_ADDRESS=disabled:"),
	}
	for _, flags := range [][]string{offlineFlags, otherFlags} {
		for _, flag := range flags {
			if name, value, ok := strings.Cut(flag, "="); ok {
				options = append(options, chromedp.Flag(name, value))
			} else {
				options = append(options, chromedp.Flag(name, true))
			}
		}
	}
	life, abandon := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, abandon)()
	allocator, kill := chromedp.NewExecAllocator(life, options...)
	// chromedp would log each event that is newer or older than its own protocol.
	root, _ := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	if _, err := chromedp.CallBrowser(root, browser.GetVersion, cdp.Empty{}); err != nil {
		kill()
		return nil, fmt.Errorf("%s did not start (%w), and %w", path, err, ErrNoBrowser)
	}
	return &process{ctx: root, kill: kill}, nil
}

// stop asks first, since a killed Chromium leaves a socket in the temporary directory.
func (p *process) stop() {
	ctx, cancel := context.WithTimeout(p.ctx, stopGrace)
	defer cancel()
	_ = chromedp.Cancel(ctx)
	p.kill()
}
