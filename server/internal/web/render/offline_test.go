package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// netLog is Chromium's own record of its network service.
type netLog struct {
	Constants struct{ LogEventTypes map[string]int }
	Events    []struct{ Type int }
}

// A listener sees only what is sent to it. The log also shows lookups, and sockets that merely test for a route.
func TestBrowserResolvesAndConnectsNothing(t *testing.T) {
	dir := t.TempDir()
	wrapper, logPath := filepath.Join(dir, "browser"), filepath.Join(dir, "net.json")
	script := fmt.Sprintf("#!/bin/sh\nexec %q --log-net-log=%q \"$@\"\n", browserPath(t), logPath)
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	b := New(Config{Path: wrapper})
	defer b.Close()
	testNoNetwork(t, b)
	b.Close()

	log := readNetLog(t, logPath)
	counts := map[int]int{}
	for _, event := range log.Events {
		counts[event.Type]++
	}
	for name, wanted := range map[string]bool{
		"URL_REQUEST_START_JOB": true, "HOST_RESOLVER_MANAGER_REQUEST": false, "UDP_CONNECT": false, "TCP_CONNECT": false,
	} {
		if kind, known := log.Constants.LogEventTypes[name]; !known || counts[kind] > 0 != wanted {
			t.Errorf("%s (known to this browser: %v) was logged %d times", name, known, counts[kind])
		}
	}
}

func testNoNetwork(t *testing.T, b *Browser) {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	reached := make(chan error, 2)
	go func() { _, err := tcp.Accept(); reached <- err }()
	go func() { _, _, err := udp.ReadFrom(make([]byte, 1)); reached <- err }()

	var s site
	req := s.page(strings.NewReplacer("$tcp", tcp.Addr().String(), "$udp", udp.LocalAddr().String()).Replace(`
		<link rel="preconnect" href="http://$tcp"><link rel="prefetch" href="http://$tcp/prefetch">
		<script type="speculationrules">{"prefetch": [{"urls": ["/next"]}], "prerender": [{"urls": ["/later"]}]}</script>
		<img src="http://$tcp/img"><iframe src="http://$tcp/frame"></iframe><script src="http://$tcp/script"></script>
		<script>
		const code = text => URL.createObjectURL(new Blob([text], {type: "text/javascript"}));
		const call = async scope => {
			const peer = new scope.RTCPeerConnection({iceServers: [{urls: ["stun:$udp", "turn:$tcp?transport=tcp"], username: "u", credential: "c"}]});
			peer.createDataChannel("c");
			await peer.setLocalDescription();
		};
		navigator.sendBeacon("http://$tcp/beacon");
		new SharedWorker(code('fetch("http://$tcp/shared")'));
		Promise.allSettled([
			fetch("http://$tcp/fetch"),
			call(self),
			call(document.body.appendChild(document.createElement("iframe")).contentWindow),
			new Promise(done => new Worker(code('new WebTransport("https://$udp/").ready.catch(() => postMessage(0))')).onmessage = done),
			navigator.serviceWorker.register("/service.js"),
			new Promise(done => new WebSocket("ws://$tcp/").onclose = done),
			new Promise(done => new Worker(code('new WebSocket("ws://$tcp/"); fetch("http://$tcp/worker").catch(() => postMessage(0))')).onmessage = done),
		]).then(() => document.body.append("all were tried"));
		</script>`))
	// A page on loopback is the one that the browser would trust most.
	req.URL.Host = tcp.Addr().String()
	wantText(t, mustRender(t, b, req), "all were tried")

	_, _ = tcp.Close(), udp.Close()
	for range 2 {
		if err := <-reached; !errors.Is(err, net.ErrClosed) {
			t.Errorf("the browser reached a listener (error: %v)", err)
		}
	}
	for _, path := range []string{"/fetch", "/frame", "/script", "/worker"} {
		if !slices.Contains(s.asked, "GET http://"+tcp.Addr().String()+path) {
			t.Errorf("%s is not among %q", path, s.asked)
		}
	}
}

func readNetLog(t *testing.T, path string) (log netLog) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &log)
	}
	if err != nil {
		t.Fatal(err)
	}
	return log
}
