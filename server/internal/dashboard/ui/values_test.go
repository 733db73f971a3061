package ui

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/furrow/furrow/plugins/sdk/units"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestEverySettingIsShownAsItWasTyped(t *testing.T) {
	for _, f := range allFields() {
		typed := map[string]string{"checkbox": "on", "number": "12", "date": "2026-03-31", "text": "90d"}[inputType(f)]
		if len(f.Options) > 0 {
			typed = f.Options[1].Value
		}
		settings := &furrowv1.CrawlSettings{}
		if err := parseSetting(settings, f, typed); err != nil {
			t.Fatal(err)
		}
		if shown := formatSetting(settings, f); shown != typed {
			t.Errorf("%s: got %q, want %q", f.Name, shown, typed)
		}
	}
}

func TestADurationIsReadAsItIsShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{time.Millisecond, time.Second, time.Minute, time.Hour}).Draw(t, "unit")
		d := unit * time.Duration(rapid.IntRange(0, 5000).Draw(t, "n"))
		read, err := units.ParseDuration(units.Duration(d))
		if read != d || err != nil {
			t.Fatalf("%v is shown as %q, and read as %v: %v", d, units.Duration(d), read, err)
		}
	})
}
