package daemon

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"

	"golang.org/x/net/http/httpproxy"

	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
)

// digests returns a hash of each setting that was given, by its flag. Other commands compare these in the lock file,
// which must not hold a proxy's password.
func (c Config) digests() map[string]string {
	given := map[string]string{}
	add := func(flag string, isSet bool, value any) {
		if isSet {
			given[flag] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, value)))
		}
	}
	addPath := func(flag, path string) { add(flag, path != "", absolute(path)) }
	add("proxy", len(c.Proxies) > 0, c.Proxies)
	add("teacher", c.Teacher != nil, c.Teacher)
	add("forget", len(c.Forget) > 0, c.Forget)
	add("allow-private", c.AllowPrivate, true)
	add("retain-age", c.Retention.Age > 0, c.Retention.Age)
	add("retain-size", c.Retention.Bytes > 0, c.Retention.Bytes)
	add("warc-size", c.WARC.FileBytes > 0, c.WARC.FileBytes)
	addPath("warc", c.WARC.Folder)
	addPath("browser", c.Browser.Path)
	addPath("plugin-dir", c.Plugins.Dir)
	for kind, path := range c.Plugins.Defaults {
		addPath(pluginhost.KindName(kind), path)
	}
	return given
}

// agreesWith checks that a running coordinator has each setting that the command asks for.
func (c Config) agreesWith(holder lockHolder) error {
	ours := c.digests()
	for _, flag := range slices.Sorted(maps.Keys(ours)) {
		if holder.Settings[flag] != ours[flag] {
			return fmt.Errorf("the coordinator that holds %s (process %d) was started with a different --%s: "+
				"leave the flag out, or restart the coordinator with it", c.DB, holder.PID, flag)
		}
	}
	return nil
}

// crawlDigest is one hash of everything that decides how a crawl runs: the flags, given or not, and the environment.
func (c Config) crawlDigest() string {
	trusted := []string{os.Getenv("SSL_CERT_FILE"), os.Getenv("SSL_CERT_DIR")}
	all := fmt.Append(nil, c.digests(), c.Plugins.CallTimeout, *httpproxy.FromEnvironment(), trusted)
	return fmt.Sprintf("%x", sha256.Sum256(all))
}
