package ui

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// maxNoticeBytes keeps a notice within the size of a cookie.
	maxNoticeBytes = 2500
	noticeLife     = 30 * time.Second
	themeLife      = 365 * 24 * time.Hour
)

// cookieName has the port in it, since a browser does not keep the cookies of a host's ports apart.
func cookieName(r *http.Request, name string) string {
	return "furrow-" + name + (&url.URL{Host: r.Host}).Port()
}

func readCookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(cookieName(r, name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie names no path, so the cookie gets the one under which the dashboard is reached.
func (r *request) setCookie(name, value string, life time.Duration) {
	http.SetCookie(r.w, &http.Cookie{
		Name: cookieName(r.Request, name), Value: value, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: IsHTTPS(r.Request),
	})
}

func (r *request) deleteCookie(name string) {
	r.setCookie(name, "", -time.Second)
}

// IsHTTPS is also true when a reverse proxy has ended the TLS. If the proxy does not say so,
// the browser does when it sends a form, as it must to sign in.
func IsHTTPS(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" ||
		strings.HasPrefix(r.Header.Get("Origin"), "https://")
}

// leaveNotice has the next page, and only that, show a text.
func (r *request) leaveNotice(text string) {
	text = text[:min(len(text), maxNoticeBytes)]
	r.setCookie("notice", base64.RawURLEncoding.EncodeToString([]byte(text)), noticeLife)
}

func (r *request) takeNotice() string {
	text, _ := base64.RawURLEncoding.DecodeString(readCookie(r.Request, "notice")) // a damaged one is no loss
	if len(text) > 0 {
		r.deleteCookie("notice")
	}
	return strings.ToValidUTF8(string(text), "")
}

// theme is "light", "dark", or "" for that of the user's system.
func (r *request) theme() string {
	return knownTheme(readCookie(r.Request, "theme"))
}

func knownTheme(name string) string {
	if name == "light" || name == "dark" {
		return name
	}
	return ""
}

func chooseTheme(r *request) error {
	r.setCookie("theme", knownTheme(r.value("theme")), themeLife)
	return r.redirect(r.back("./"), "")
}
