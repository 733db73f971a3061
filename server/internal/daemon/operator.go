package daemon

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/settings"
	"github.com/furrow/furrow/server/internal/web/fetch"
)

// operator returns the settings that crawls remember.
func (c Config) operator(private bool) settings.Operator {
	given := map[string]string{
		settings.Proxy: withoutLogins(c.Proxies...),
		settings.WARC:  absolute(c.WARC.Folder),
	}
	if c.Teacher != nil {
		given[settings.Teacher] = c.Teacher.String()
	}
	env := httpproxy.FromEnvironment()
	if proxy, err := fetch.ParseProxy(cmp.Or(env.HTTPSProxy, env.HTTPProxy)); err == nil {
		given[settings.EnvProxy] = withoutLogins(proxy)
	}
	for kind, path := range c.Plugins.Defaults {
		given[pluginhost.KindName(kind)] = absolute(path)
	}
	return settings.Operator{Given: given, Forget: c.Forget, Private: private}
}

// withoutLogins leaves out user names too, since some services put their key there.
func withoutLogins(proxies ...*url.URL) string {
	var origins []string
	for _, proxy := range proxies {
		origins = append(origins, proxy.Scheme+"://"+proxy.Host)
	}
	return strings.Join(origins, ", ")
}

// absolute leaves an empty path empty.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil && path != "" {
		return full
	}
	return path
}
