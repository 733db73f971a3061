package store

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// Labels are the user's names and values for a seed.
type Labels map[string]string

var secretName = regexp.MustCompile(`passwor|passphrase|passcode|passwd| pwd? | secret |credential|api ?key|` +
	`access token|kennwort|mot de passe|contraseña| senha |wachtwoord`)

// IsSecret reports whether a label's name says that it holds a password or a key. No such label is kept.
func IsSecret(name string) bool {
	return secretName.MatchString(" " + strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(name)) + " ")
}

// removeSecrets removes the secret labels that release 0.2 stored in a crawl's settings.
func removeSecrets(entries []*furrowv1.SeedLabels) {
	known := map[string]bool{} // a few names recur for thousands of seeds
	for _, entry := range entries {
		maps.DeleteFunc(entry.GetLabels(), func(name, _ string) bool {
			if _, met := known[name]; !met {
				known[name] = IsSecret(name)
			}
			return known[name]
		})
	}
}

// labelScope is a URL, an origin, a path prefix or a site that has labels. It is a key of the table labels.
type labelScope struct{ scope, prefix string }

// scopesOf lists where a seed's labels apply: its URL, the paths below it, its host with or without www, and its site.
func scopesOf(seed weburl.URL) []labelScope {
	scopes := []labelScope{{scope: seed.String()}, {scope: seed.Site()}}
	host := strings.TrimPrefix(seed.Host, "www.")
	for _, start := range [...]string{"http://", "https://", "http://www.", "https://www."} {
		below := strings.TrimSuffix(seed.Path, "/") + "/"
		scopes = append(scopes, labelScope{scope: start + host})
		if seed.Query == "" {
			scopes = append(scopes, labelScope{start + host, below})
		}
	}
	return scopes
}

// SetLabels replaces a crawl's labels. Seeds without labels must be passed too, since a scope gets only what all its
// seeds share. The labels of former seeds still apply to the pages that no present seed covers.
func (t *Tx) SetLabels(crawlID int64, seeds, former map[weburl.URL]Labels) {
	byScope := commonLabels(former)
	maps.Copy(byScope, commonLabels(seeds))
	t.replaceLabels(crawlID, byScope)
}

// commonLabels gives each scope the labels that all the seeds covering it share.
func commonLabels(seeds map[weburl.URL]Labels) map[labelScope]Labels {
	common := map[labelScope]Labels{}
	for seed, labels := range seeds {
		for _, scope := range scopesOf(seed) {
			if common[scope] == nil {
				common[scope] = Labels{}
				maps.Copy(common[scope], labels)
			}
			maps.DeleteFunc(common[scope], func(name, value string) bool { return labels[name] != value })
		}
	}
	return common
}

// passOnLabels gives a seed's labels to the target of its redirect, unless another seed covers the target.
func (t *Tx) passOnLabels(crawlID int64, seed *URL) {
	for _, s := range scopesOf(seed.RedirectsTo.Normalize()) {
		t.run(`INSERT OR IGNORE INTO labels SELECT crawl_id, ?, ?, labels FROM labels WHERE crawl_id = ? AND scope = ?`,
			s.scope, s.prefix, crawlID, seed.Location.String())
	}
}

// Labels returns the labels of a seed, or the labels that all seeds of a site share.
func (s *Store) Labels(crawlID int64, seedOrSite string) (Labels, error) {
	return first(collect(s.readers, func(row scanner) (labels Labels, err error) {
		err = row.Scan(record{&labels})
		return labels, err
	}, `SELECT labels FROM labels WHERE crawl_id = ? AND scope = ?`, crawlID, seedOrSite))
}

const (
	labelsOf = `SELECT labels FROM labels WHERE crawl_id = v.crawl_id AND scope = `
	// articleLabels is the SQL for the labels of verdict v. They are looked up on each read, to follow the settings.
	// The seed that first listed the article is preferred, unless it is on another site, as an aggregator is.
	articleLabels = `coalesce(CASE WHEN EXISTS (SELECT 1 FROM labels WHERE crawl_id = v.crawl_id) THEN (
		SELECT coalesce(
			(` + labelsOf + `u.origin || u.path),
			(` + labelsOf + `lead.origin || lead.path AND lead.origin = u.origin),
			(` + labelsOf + `u.origin AND substr(u.path, 1, length(prefix)) = prefix ORDER BY prefix DESC),
			(` + labelsOf + `lead.origin || lead.path AND instr(lead.origin, v.site)),
			(` + labelsOf + `v.site),
			(` + labelsOf + `lead.origin || lead.path))
		FROM full_urls u LEFT JOIN full_urls lead ON lead.id = u.lead_id WHERE u.id = v.url_id) END, 'null')`
)

// labelsMatch is an SQL function of two JSON objects.
func labelsMatch(having, wanted string) (bool, error) {
	var have, want Labels
	if err := json.Unmarshal([]byte(having), &have); err != nil {
		return false, err
	}
	if err := json.Unmarshal([]byte(wanted), &want); err != nil {
		return false, err
	}
	for name, value := range want {
		if !have.has(name, value) {
			return false, nil
		}
	}
	return true, nil
}

// has reports whether a label has a value, in any letter case.
// The value may be one of several that ";" separates, and "news" also matches the subfolder "news/farming".
func (l Labels) has(name, value string) bool {
	values, found := l[strings.ToLower(strings.TrimSpace(name))]
	values, value = strings.ToLower(values), strings.ToLower(strings.TrimSpace(value))
	matches := func(one string) bool { return strings.HasPrefix(strings.TrimSpace(one)+"/", value+"/") }
	return found && (values == value || slices.ContainsFunc(strings.Split(values, ";"), matches))
}
