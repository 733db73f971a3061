package settings

import (
	"fmt"
	"maps"
	"slices"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// The coordinator's settings that a crawl remembers.
// Run without any of them, it would silently leak, lose or misjudge pages.
const (
	Proxy = "proxy"
	// EnvProxy is a proxy that the environment names. Proxy takes its place.
	EnvProxy   = "env-proxy"
	WARC       = "warc"
	Teacher    = "teacher"
	Extractor  = "extractor"
	Classifier = "classifier"
	Scorer     = "scorer"
)

// Forgettable lists the names that Operator.Forget may hold.
func Forgettable() []string {
	return []string{Proxy, WARC, Teacher, Extractor, Classifier, Scorer}
}

// Operator holds the coordinator's settings that crawls remember. They cannot be set through the API.
type Operator struct {
	// Given holds the value of each setting by its name, without any password.
	Given map[string]string
	// Forget names the settings that crawls may go on without.
	Forget []string
	// Private is true of a coordinator that ends with its operator's command. Its errors may quote values.
	Private bool
}

// Remember returns the settings that a crawl should remember when it runs on this coordinator. It returns a LackError
// if the crawl has run with a setting that this coordinator lacks. An import needs none of the settings about fetching.
func (o Operator) Remember(
	before map[string]string, crawl *furrowv1.CrawlSettings, fetches bool,
) (map[string]string, error) {
	after := map[string]string{}
	for _, name := range append(Forgettable(), EnvProxy) {
		flag := name
		if name == EnvProxy {
			flag = Proxy
		}
		switch {
		case !fetches && (flag == Proxy || flag == WARC):
			after[name] = before[name]
		case namesPlugin(crawl, name), name == EnvProxy && o.Given[Proxy] != "":
		case o.Given[name] != "":
			after[name] = o.Given[name]
		case before[name] != "" && !slices.Contains(o.Forget, flag):
			lack := &LackError{Crawl: crawl.GetName(), Setting: name}
			if o.Private {
				lack.Value = before[name]
			}
			return nil, lack
		}
	}
	maps.DeleteFunc(after, func(_, value string) bool { return value == "" })
	return after, nil
}

// CheckPlugin returns a LackError if the coordinator lacks the plugin of a kind that a crawl remembers.
func (o Operator) CheckPlugin(before map[string]string, crawl *furrowv1.CrawlSettings, kind string) error {
	_, err := o.Remember(map[string]string{kind: before[kind]}, crawl, false)
	return err
}

// namesPlugin reports whether the crawl has chosen its own plugin of a kind, and so does not use the coordinator's.
func namesPlugin(crawl *furrowv1.CrawlSettings, kind string) bool {
	return kind == Extractor && crawl.GetExtractor() != "" ||
		kind == Classifier && crawl.GetClassifier() != "" ||
		kind == Scorer && crawl.GetScorer() != ""
}

// LackError says that a crawl has run with a setting that this coordinator lacks.
type LackError struct {
	Crawl, Setting string
	// Value is empty if the client may not see it.
	Value string
}

func (e *LackError) Error() string {
	had := "the coordinator's setting " + e.Setting
	if e.Setting == EnvProxy {
		had = "a proxy in HTTPS_PROXY or HTTP_PROXY"
	}
	return fmt.Sprintf("crawl %q last ran with %s, which is gone", e.Crawl, had)
}

func (e *LackError) Unwrap() error {
	lack := &problem.Error{Err: ErrLacking, Cause: furrowv1.Cause_CAUSE_SETTING_LACKING, Field: e.Setting}
	if e.Setting == EnvProxy {
		lack.Field = Proxy
	}
	if e.Value != "" {
		lack.Metadata = map[string]string{"value": e.Value}
	}
	return lack
}
