package crawl

import (
	"net/http"
	"net/http/cookiejar"

	"golang.org/x/net/publicsuffix"

	"github.com/furrow/furrow/server/internal/job"
	"github.com/furrow/furrow/server/internal/weburl"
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

func (jars *cookieJars) get(address weburl.URL, settings *job.Settings) []*http.Cookie {
	jar := (*jars)[address.Site()]
	if jar == nil && len(settings.GetSites()) > 0 {
		jar = jars.open(address, settings)
	}
	if jar == nil {
		return nil
	}
	return jar.Cookies(address.Std())
}

func (jars *cookieJars) set(address weburl.URL, cookies []*http.Cookie, settings *job.Settings) {
	for _, cookie := range cookies {
		if len(cookie.Raw) > maxCookieBytes {
			continue
		}
		jar := (*jars)[address.Site()]
		if jar == nil || len(jar.names) >= maxCookiesPerSite {
			jar = jars.open(address, settings)
		}
		jar.names[[3]string{address.Host + cookie.Domain, cookie.Path, cookie.Name}] = true
		jar.SetCookies(address.Std(), []*http.Cookie{cookie})
	}
}

// open gives a site a new jar, with the user's own cookies in it.
func (jars *cookieJars) open(address weburl.URL, settings *job.Settings) *siteJar {
	if *jars == nil || len(*jars) > maxCookieSites {
		*jars = cookieJars{}
	}
	jar := &siteJar{names: map[[3]string]bool{}}
	jar.Jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it has no way to fail
	for setter, cookie := range settings.AccountCookies(address) {
		jar.SetCookies(setter.Std(), []*http.Cookie{cookie})
	}
	(*jars)[address.Site()] = jar
	return jar
}
