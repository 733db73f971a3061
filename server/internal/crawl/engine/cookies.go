package engine

import (
	"net/http"
	"net/http/cookiejar"

	"golang.org/x/net/publicsuffix"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// A jar, or the whole set of them, is thrown away when it passes its limit, which no honest site comes near.
const (
	maxCookiesPerSite = 180
	maxCookieBytes    = 4096
	maxCookieSites    = 10_000
)

// cookieJars holds one run's cookies, site by site. The zero value is ready for use.
type cookieJars map[string]*siteJar

type siteJar struct {
	*cookiejar.Jar
	names map[[3]string]bool
}

func (jars *cookieJars) get(url weburl.URL, settings *job.Settings) []*http.Cookie {
	jar := (*jars)[url.Site()]
	if jar == nil && len(settings.GetSites()) > 0 {
		jar = jars.open(url, settings)
	}
	if jar == nil {
		return nil
	}
	return jar.Cookies(url.Std())
}

func (jars *cookieJars) set(url weburl.URL, cookies []*http.Cookie, settings *job.Settings) {
	for _, cookie := range cookies {
		if len(cookie.Raw) > maxCookieBytes {
			continue
		}
		jar := (*jars)[url.Site()]
		if jar == nil || len(jar.names) >= maxCookiesPerSite {
			jar = jars.open(url, settings)
		}
		jar.names[[3]string{url.Host + cookie.Domain, cookie.Path, cookie.Name}] = true
		jar.SetCookies(url.Std(), []*http.Cookie{cookie})
	}
}

// open gives a site a new jar, with the user's own cookies in it.
func (jars *cookieJars) open(url weburl.URL, settings *job.Settings) *siteJar {
	if *jars == nil || len(*jars) > maxCookieSites {
		*jars = cookieJars{}
	}
	jar := &siteJar{names: map[[3]string]bool{}}
	jar.Jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it has no way to fail
	for setter, cookie := range settings.AccountCookies(url) {
		jar.SetCookies(setter.Std(), []*http.Cookie{cookie})
	}
	(*jars)[url.Site()] = jar
	return jar
}
