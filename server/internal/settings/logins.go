package settings

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// Entries of SiteRule.withheld, beside the names of header fields.
const (
	withheldCookies = "cookies"
	withheldUnknown = "cookies or header fields"
)

// withheld lists the credentials that a rule had and a backup left out. Backups of release 0.2 kept no such list,
// but there a rule that sets nothing can only have held credentials.
func withheld(rule *furrowv1.SiteRule) []string {
	if isEmpty(rule) {
		return []string{withheldUnknown}
	}
	return rule.GetWithheld()
}

func isEmpty(rule *furrowv1.SiteRule) bool {
	return proto.Equal(rule, &furrowv1.SiteRule{Domain: rule.GetDomain()})
}

// stillWithheld returns the missing credentials that a rule does not supply.
func stillWithheld(missing []string, given *furrowv1.SiteRule) []string {
	return slices.DeleteFunc(slices.Clone(missing), func(name string) bool {
		switch name {
		case withheldCookies:
			return len(given.GetCookies()) > 0
		case withheldUnknown:
			return len(given.GetCookies())+len(given.GetHeaders()) > 0
		}
		for header := range given.GetHeaders() {
			if http.CanonicalHeaderKey(header) == name {
				return true
			}
		}
		return false
	})
}

// CheckLogins returns a LoginError if a restored crawl has not been given a site's credentials again.
// Without them it would take the site's teasers and refusals for edits and takedowns of the articles that it has.
func CheckLogins(crawl *furrowv1.CrawlSettings) error {
	for _, rule := range crawl.GetSites() {
		if missing := withheld(rule); len(missing) > 0 {
			return &LoginError{Crawl: crawl.GetName(), Domain: rule.GetDomain(), Missing: missing}
		}
	}
	return nil
}

// LoginError says that a crawl waits for credentials that its backup left out.
type LoginError struct {
	Crawl, Domain string
	Missing       []string
}

func (e *LoginError) Error() string {
	return fmt.Sprintf("crawl %q waits for the login to %s, which the backup left out (%s)",
		e.Crawl, e.Domain, strings.Join(e.Missing, ", "))
}

func (e *LoginError) Unwrap() error {
	metadata := map[string]string{"domain": e.Domain}
	return &problem.Error{Err: ErrLacking, Cause: furrowv1.Cause_CAUSE_LOGIN_LACKING, Metadata: metadata}
}
