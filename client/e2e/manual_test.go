package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// anchors are those that GitHub gives to a page's headings.
func anchors(page string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	checkLinks(t, "../..")
}

func checkLinks(t *testing.T, root string) {
	readme := root + "/README.md"
	manual, err := filepath.Glob(root + "/docs/*.md")
	check(t, err)
	for _, page := range manual {
		contains(t, readFile(t, readme), "(docs/"+filepath.Base(page)+")")
	}
	localLink := regexp.MustCompile(`\]\(([^):#]*)#?([\w-]*)\)`)
	for _, page := range append(manual, readme) {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.Contains(anchors(readFile(t, target)), anchor) {
				t.Errorf("%s: [%s leads nowhere", page, link[0])
			}
		}
	}
}
