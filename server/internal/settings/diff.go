package settings

import (
	"net/http"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// Subtract returns the values and list items that a has and b lacks, but for the name. Order does not count.
func Subtract(a, b *furrowv1.CrawlSettings) *furrowv1.CrawlSettings {
	rest := subtract(a, b)
	rest.Name, rest.Sites = "", nil
	others := rulesByDomain(b)
	for _, rule := range a.GetSites() {
		left := subtract(canonical(rule), canonical(others[rule.GetDomain()]))
		left.Domain = rule.GetDomain()
		if !isEmpty(left) {
			rest.Sites = append(rest.Sites, left)
		}
	}
	return rest
}

func rulesByDomain(s *furrowv1.CrawlSettings) map[string]*furrowv1.SiteRule {
	rules := map[string]*furrowv1.SiteRule{}
	for _, rule := range s.GetSites() {
		rules[rule.GetDomain()] = rule
	}
	return rules
}

// canonical gives a rule, which may be nil, in the one form that all rules with its meaning have.
func canonical(rule *furrowv1.SiteRule) *furrowv1.SiteRule {
	if rule == nil {
		return &furrowv1.SiteRule{}
	}
	form := proto.CloneOf(rule)
	form.Withheld, form.Headers = withheld(rule), map[string]string{}
	for name, value := range rule.GetHeaders() {
		form.Headers[http.CanonicalHeaderKey(name)] = value
	}
	return form
}

func subtract[T proto.Message](a, b T) T {
	rest, other := a.ProtoReflect().New(), b.ProtoReflect()
	for field, value := range a.ProtoReflect().Range {
		switch {
		case field.IsList():
			subtractList(rest.Mutable(field).List(), value.List(), other.Get(field).List())
		case field.IsMap():
			for key, item := range value.Map().Range {
				if !item.Equal(other.Get(field).Map().Get(key)) {
					rest.Mutable(field).Map().Set(key, item)
				}
			}
		case value.Interface() == "": // an empty text is as good as none
		case !other.Has(field) || !value.Equal(other.Get(field)):
			rest.Set(field, value)
		}
	}
	return rest.Interface().(T)
}

func subtractList(rest, a, b protoreflect.List) {
	keyOf := func(item protoreflect.Value) string {
		if message, isMessage := item.Interface().(protoreflect.Message); isMessage {
			data, _ := proto.MarshalOptions{Deterministic: true}.Marshal(message.Interface()) // it came over the wire
			return string(data)
		}
		return item.String()
	}
	had := make(map[string]bool, b.Len())
	for i := range b.Len() {
		had[keyOf(b.Get(i))] = true
	}
	for i := range a.Len() {
		if !had[keyOf(a.Get(i))] {
			rest.Append(a.Get(i))
		}
	}
}
