package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestGroupedHelpShowsEachFlagOnce(t *testing.T) {
	for _, name := range []string{"crawl", "update", "resume"} {
		var help strings.Builder
		root := rootCommand(quietEnv())
		root.SetArgs([]string{name, "--help"})
		root.SetOut(&help)
		cmd, err := root.ExecuteC()
		if err != nil {
			t.Fatal(err)
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			lines := regexp.MustCompile(`(?m)^ +(-\w, )?--`+flag.Name+` `).FindAllString(help.String(), -1)
			if len(lines) != 1 {
				t.Errorf("%s --help shows --%s %d times", name, flag.Name, len(lines))
			}
		})
		if name == "crawl" && !strings.Contains(help.String(), "my-classifier\n\nCommon flags:\n      --seed ") {
			t.Errorf("a flag has no heading, or the common ones are not first:\n%s", help.String())
		}
	}
}

func TestCompareDoesNotOfferTheWatchThatItRefuses(t *testing.T) {
	cmd, _, err := rootCommand(quietEnv()).Find([]string{"compare"})
	if err != nil {
		t.Fatal(err)
	}
	if help := cmd.UsageString(); strings.Contains(help, "  --watch") || strings.Contains(help, "revisit") {
		t.Errorf("got:\n%s", help)
	}
}
