package settings

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Update returns the settings that a request makes of the stored ones: it resets, then removes, and then merges.
func Update(stored *furrowv1.CrawlSettings, request *furrowv1.UpdateCrawlRequest) (*furrowv1.CrawlSettings, error) {
	patch, err := Validate(request.GetSettings())
	if err != nil {
		return nil, err
	}
	if patch.GetName() != "" && patch.GetName() != stored.GetName() {
		return nil, Invalid("settings.name", "a crawl cannot be renamed")
	}
	s := proto.CloneOf(stored)
	err = cmp.Or(
		reset(s, request.GetResetMask().GetPaths()),
		removeSeeds(s, request.GetRemoveSeeds()),
		removeRules(s, request.GetRemoveRules()),
	)
	if err != nil {
		return nil, err
	}
	s = Merge(s, patch)
	return s, Check(len(request.GetRemoveSeeds()) == 0 || len(s.GetSeeds()) > 0, "remove_seeds",
		"the crawl would have no seed left: add another, or cancel the crawl")
}

// CheckChange checks what only the merged settings can show.
func CheckChange(from, to *furrowv1.CrawlSettings) error {
	for _, rule := range to.GetSites() {
		err := cmp.Or(checkList("sites.include", rule.GetInclude()), checkList("sites.exclude", rule.GetExclude()),
			checkHeaders(rule.GetHeaders()))
		if err != nil {
			return err
		}
	}
	return cmp.Or(checkLabelled(from, to), checkList("include", to.GetInclude()), checkList("exclude", to.GetExclude()))
}

// reset clears fields of the settings, or with "sites.FIELD" that field of every site's rule.
func reset(s *furrowv1.CrawlSettings, fields []string) error {
	for _, name := range fields {
		siteField, ofSites := strings.CutPrefix(name, "sites.")
		switch {
		case ofSites && clearSiteField(&furrowv1.SiteRule{}, siteField):
			editSites(s, func(rule *furrowv1.SiteRule) { clearSiteField(rule, siteField) })
		case name == "name", name == "seeds", !clearField(s, name):
			return Invalid("reset_mask", "%q is not a setting that can be reset", name)
		}
	}
	return nil
}

// clearField reports false if there is no such field.
func clearField(message proto.Message, name string) bool {
	field := message.ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(name))
	if field != nil {
		message.ProtoReflect().Clear(field)
	}
	return field != nil
}

// clearSiteField clears a field of every site's rule, and forgets that a backup withheld credentials of that kind.
func clearSiteField(rule *furrowv1.SiteRule, name string) bool {
	switch name {
	case "domain", "withheld":
		return false
	case "login":
		rule.Cookies, rule.Headers, rule.Withheld = nil, nil, nil
		return true
	case "cookies":
		rule.Withheld = without(rule.GetWithheld(), withheldCookies)
	case "headers":
		rule.Withheld = slices.DeleteFunc(rule.GetWithheld(), func(entry string) bool {
			return entry != withheldCookies && entry != withheldUnknown
		})
	}
	return clearField(rule, name)
}

// editSites changes each site's rule, and drops the rules that end up empty.
func editSites(s *furrowv1.CrawlSettings, edit func(*furrowv1.SiteRule)) {
	s.Sites = slices.DeleteFunc(s.GetSites(), func(rule *furrowv1.SiteRule) bool {
		rule.Withheld = withheld(rule)
		edit(rule)
		return isEmpty(rule)
	})
}

// removeRules refuses a rule that the crawl does not have, since the user would believe it gone.
func removeRules(s *furrowv1.CrawlSettings, rules []*furrowv1.RuleRef) error {
	const field = "remove_rules"
	if len(rules) > maxListItems {
		return Invalid(field, "takes up to %d rules", maxListItems)
	}
	for _, ref := range rules {
		editSites(s, func(*furrowv1.SiteRule) {}) // so that only the removal changes the size
		before := proto.Size(s)
		if err := removeRule(s, ref); err != nil {
			return err
		}
		if proto.Size(s) == before {
			return Invalid(field, "the crawl has no such rule in %s: %.200q",
				ref.GetField(), cmp.Or(ref.GetValue(), ref.GetDomain()))
		}
	}
	return nil
}

func removeRule(s *furrowv1.CrawlSettings, ref *furrowv1.RuleRef) error {
	const field = "remove_rules"
	switch ref.GetField() {
	case "include":
		s.Include = without(s.GetInclude(), ref.GetValue())
	case "exclude":
		s.Exclude = without(s.GetExclude(), ref.GetValue())
	case "blocked_domains":
		url, err := ParseDomain(field, ref.GetValue())
		s.BlockedDomains = without(s.GetBlockedDomains(), url.Hostname())
		return err
	default:
		if !removeFromSite(&furrowv1.SiteRule{}, ref) {
			return Invalid(field, "%.200q is no list of rules", ref.GetField())
		}
		url, err := ParseDomain(field, ref.GetDomain())
		editSites(s, func(rule *furrowv1.SiteRule) {
			if rule.GetDomain() == url.Hostname() {
				removeFromSite(rule, ref)
			}
		})
		return err
	}
	return nil
}

// removeFromSite reports false if a site's rule has no such field. Without a value it removes the whole field.
func removeFromSite(rule *furrowv1.SiteRule, ref *furrowv1.RuleRef) bool {
	field, ofSites := strings.CutPrefix(ref.GetField(), "sites.")
	switch value := ref.GetValue(); {
	case field == "sites":
		*rule = furrowv1.SiteRule{Domain: rule.GetDomain()}
	case value != "" && field == "include":
		rule.Include = without(rule.GetInclude(), value)
	case value != "" && field == "exclude":
		rule.Exclude = without(rule.GetExclude(), value)
	case value != "" && field == "headers":
		maps.DeleteFunc(rule.GetHeaders(), func(name, _ string) bool { return strings.EqualFold(name, value) })
		rule.Withheld = without(rule.GetWithheld(), http.CanonicalHeaderKey(value))
	default:
		return ofSites && clearSiteField(rule, field)
	}
	return true
}

func without(list []string, unwanted string) []string {
	return slices.DeleteFunc(list, func(item string) bool { return item == unwanted })
}
