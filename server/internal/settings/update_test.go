package settings

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func parsed[M proto.Message](t *testing.T, message M, text string) M {
	t.Helper()
	if err := prototext.Unmarshal([]byte(text), message); err != nil {
		t.Fatal(err)
	}
	return message
}

// change is some stored settings, an UpdateCrawlRequest, and the settings or a part of the error that result.
type change struct{ name, stored, request, want, wantErr string }

func checkChanges(t *testing.T, changes []change) {
	for _, c := range changes {
		t.Run(c.name, func(t *testing.T) {
			stored := parsed(t, &furrowv1.CrawlSettings{}, c.stored)
			got, err := Update(stored, parsed(t, &furrowv1.UpdateCrawlRequest{}, c.request))
			if err == nil {
				err = CheckChange(stored, got)
			}
			switch {
			case !proto.Equal(stored, parsed(t, &furrowv1.CrawlSettings{}, c.stored)):
				t.Errorf("the stored settings became %v", stored)
			case c.wantErr != "":
				if err == nil || !strings.Contains(err.Error(), c.wantErr) {
					t.Errorf("got %v, want %q", err, c.wantErr)
				}
			case err != nil || !proto.Equal(got, parsed(t, &furrowv1.CrawlSettings{}, c.want)):
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
		})
	}
}

const (
	login      = `sites {domain: "a.test" headers {key: "Authorization" value: "1"} ` + oldSession + `}`
	oldSession = `cookies {name: "session" value: "old" domain: "a.test"}`
	newSession = `cookies {name: "session" value: "new" domain: "a.test"}`
)

func TestRulesAddToEarlierOnes(t *testing.T) {
	checkChanges(t, []change{
		{
			name: "lists", stored: `include: "a" exclude: "b" blocked_domains: "c.test"`,
			request: `settings {include: ["d", "a"] exclude: "e" blocked_domains: "*.F.test"}`,
			want:    `include: ["a", "d"] exclude: ["b", "e"] blocked_domains: ["c.test", "f.test"]`,
		},
		{
			name: "a site's patterns", stored: `sites {domain: "a.test" include: "a" exclude: "b" delay {seconds: 5}}`,
			request: `settings {sites {domain: "A.test" include: "c" exclude: "d" delay {}}}`,
			want:    `sites {domain: "a.test" include: ["a", "c"] exclude: ["b", "d"] delay {}}`,
		},
		{
			name: "one more header and cookie", stored: login,
			request: `settings {sites {domain: "a.test" headers {key: "Dnt" value: "2"} cookies {name: "b" domain: "a.test"}}}`,
			want: `sites {domain: "a.test" headers {key: "Authorization" value: "1"} headers {key: "Dnt" value: "2"} ` +
				oldSession + ` cookies {name: "b" domain: "a.test"}}`,
		},
		{
			name: "namesakes replace", stored: login,
			request: `settings {sites {domain: "a.test" headers {key: "authorization" value: "2"} ` + newSession + `}}`,
			want:    `sites {domain: "a.test" headers {key: "Authorization" value: "2"} ` + newSession + `}`,
		},
		{
			name: "a reset replaces", stored: `exclude: "a"`,
			request: `settings {exclude: "b"} reset_mask {paths: "exclude"}`, want: `exclude: "b"`,
		},
	})
}

func TestRulesAreRemovedOneByOneOrReset(t *testing.T) {
	remove := func(ref string) string { return "remove_rules {" + ref + "}" }
	checkChanges(t, []change{
		{
			name: "a domain", stored: `blocked_domains: ["a.test", "b.test"]`,
			request: remove(`field: "blocked_domains" value: "https://A.test/"`), want: `blocked_domains: "b.test"`,
		},
		{
			name: "a pattern", stored: `include: "a" exclude: ["a", "b"]`,
			request: remove(`field: "exclude" value: "a"`), want: `include: "a" exclude: "b"`,
		},
		{
			name: "a header", stored: login, want: `sites {domain: "a.test" ` + oldSession + `}`,
			request: remove(`field: "sites.headers" domain: "a.test" value: "AUTHORIZATION"`),
		},
		{
			name: "a site's last rule", stored: `sites {domain: "a.test" exclude: "a"} sites {domain: "b.test" exclude: "a"}`,
			request: remove(`field: "sites.exclude" domain: "a.test" value: "a"`), want: `sites {domain: "b.test" exclude: "a"}`,
		},
		{name: "a whole site", stored: login, request: remove(`field: "sites" domain: "a.test"`)},
		{
			name: "one field of all sites", stored: login + ` sites {domain: "b.test" delay {}}`,
			request: `reset_mask {paths: "sites.delay"}`, want: login,
		},
		{name: "one that is not there", stored: login, request: remove(`field: "exclude" value: "a"`), wantErr: "no such rule"},
		{name: "no list", request: remove(`field: "delay" domain: "a.test"`), wantErr: "no list of rules"},
		{name: "no setting", request: `reset_mask {paths: "sites.domain"}`, wantErr: "not a setting"},
	})
}

func TestRemovingASeedKeepsItsLabels(t *testing.T) {
	const labels = ` seed_labels {seed: "https://a.test/" labels {key: "tier" value: "1"}}`
	checkChanges(t, []change{
		{
			name: "removed", stored: `seeds: ["https://a.test/", "https://b.test/"]` + labels,
			request: `remove_seeds: "a.test"`, want: `seeds: "https://b.test/"` + labels,
		},
		{name: "never a seed", request: `settings {` + labels + `}`, wantErr: "not among the crawl's seeds"},
		{name: "the last", stored: `seeds: "https://a.test/"`, request: `remove_seeds: "a.test"`, wantErr: "no seed left"},
	})
}

func TestAPasswordIsRefusedAsALabel(t *testing.T) {
	checkChanges(t, []change{{
		name: "password", stored: `seeds: "https://a.test/"`, wantErr: "names a secret",
		request: `settings {seed_labels {seed: "https://a.test/" labels {key: "Site password" value: "1"}}}`,
	}})
}

func TestARestoredCrawlWaitsForEachCredentialThatItLacks(t *testing.T) {
	const (
		restored   = `sites {domain: "a.test" withheld: ["cookies", "X-Key"]}`
		from02     = `sites {domain: "a.test"}`
		giveCookie = `sites {domain: "a.test" ` + newSession + `}`
		giveKey    = `sites {domain: "a.test" headers {key: "x-key" value: "1"}}`
	)
	for _, c := range []struct{ stored, request, want string }{
		{restored, ``, "cookies,X-Key"},
		{restored, `settings {` + giveCookie + `}`, "X-Key"},
		{restored, `settings {` + giveKey + `}`, "cookies"},
		{restored, `settings {` + giveCookie + giveKey + `}`, ""},
		{restored, `remove_rules {field: "sites.login" domain: "a.test"}`, ""},
		{from02, `settings {sites {domain: "a.test" delay {}}}`, withheldUnknown},
		{from02, `settings {` + giveKey + `}`, ""},
		{from02, `remove_rules {field: "sites.login" domain: "a.test"}`, ""},
		{login, `settings {` + restored + `}`, ""}, // a reply that is sent back
		{``, `settings {` + from02 + `}`, ""},
	} {
		s, err := Update(parsed(t, &furrowv1.CrawlSettings{}, c.stored), parsed(t, &furrowv1.UpdateCrawlRequest{}, c.request))
		got := ""
		if waiting, ok := errors.AsType[*LoginError](CheckLogins(s)); ok {
			got = strings.Join(waiting.Missing, ",")
		}
		if err != nil || got != c.want {
			t.Errorf("%s after %s: waits for %q, want %q (%v)", c.stored, c.request, got, c.want, err)
		}
	}
}
