package flags

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/idna"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/furrow/furrow/client/internal/userfile"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// addSiteRules adds the flags that take DOMAIN=VALUE.
func addSiteRules(cmd *cobra.Command, s *furrowv1.CrawlSettings) {
	add := func(name, usage string, set func(*furrowv1.SiteRule, string) error) {
		cmd.Flags().Func(name, usage, forSite(s, set))
	}
	add("site-delay", "`domain=duration`: the delay for one site",
		func(rule *furrowv1.SiteRule, text string) error { return IntoDuration(&rule.Delay)(text) })
	add("site-include", "`domain=regexp`: --include for one site", func(rule *furrowv1.SiteRule, text string) error {
		rule.Include = append(rule.Include, text)
		return nil
	})
	add("site-exclude", "`domain=regexp`: --exclude for one site", func(rule *furrowv1.SiteRule, text string) error {
		rule.Exclude = append(rule.Exclude, text)
		return nil
	})
	add("site-render", "`domain=mode`: --render for one site",
		func(rule *furrowv1.SiteRule, text string) error { return intoChoice(&rule.Render)(text) })
	add("site-cookies", "`domain=file`: send that site its cookies from a cookies.txt file", readCookies)
	const headerUsage = "`'domain=Name: value'`: send that site this header field; may be repeated"
	cmd.Flags().Func("site-header", headerUsage, func(text string) error {
		// The coordinator finds fault with it, since an error here would be shown with the secret in it.
		if domain, _, found := strings.Cut(text, "="); !found || strings.Contains(strings.TrimSpace(domain), " ") {
			text = "=" + text
		}
		return forSite(s, addHeader)(text)
	})
}

func forSite(s *furrowv1.CrawlSettings, set func(rule *furrowv1.SiteRule, text string) error) func(string) error {
	return func(text string) error {
		domain, value, found := strings.Cut(text, "=")
		if !found {
			return errors.New("expected DOMAIN=VALUE")
		}
		for _, rule := range s.GetSites() {
			if rule.GetDomain() == domain {
				return set(rule, value)
			}
		}
		s.Sites = append(s.Sites, &furrowv1.SiteRule{Domain: domain})
		return set(s.GetSites()[len(s.GetSites())-1], value)
	}
}

func addHeader(rule *furrowv1.SiteRule, text string) error {
	name, value, found := strings.Cut(text, ":")
	if !found {
		name = ""
	}
	if rule.Headers == nil {
		rule.Headers = map[string]string{}
	}
	rule.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	return nil
}

// readCookies leaves out those of other sites, which a browser's export is full of.
func readCookies(rule *furrowv1.SiteRule, path string) error {
	cookies, err := userfile.Cookies(path)
	domain, _ := idna.ToASCII(strings.ToLower(strings.Trim(rule.GetDomain(), "*. ")))
	for _, c := range cookies {
		cookie := &furrowv1.Cookie{
			Name:              c.Name,
			Value:             c.Value,
			Domain:            c.Domain,
			IncludeSubdomains: c.Subdomains,
			Path:              c.Path,
			Secure:            c.Secure,
			HttpOnly:          c.HTTPOnly,
		}
		if c.Subdomains && strings.HasSuffix(domain, "."+c.Domain) {
			cookie.Domain = domain
		}
		if !c.Expires.IsZero() {
			cookie.ExpiresAt = timestamppb.New(c.Expires)
		}
		isLive := c.Expires.IsZero() || c.Expires.After(time.Now())
		if isLive && strings.HasSuffix("."+cookie.GetDomain(), "."+domain) {
			rule.Cookies = append(rule.Cookies, cookie)
		}
	}
	if err == nil && len(rule.GetCookies()) == 0 {
		return fmt.Errorf("%s has no live cookie for %s: sign in there, and export the cookies again", path, domain)
	}
	return err
}
