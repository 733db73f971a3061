package units

import (
	"testing"
	"time"
)

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "500ms": 500 * time.Millisecond, "1h30m": 90 * time.Minute, " 7d ": 168 * time.Hour,
		"90 d": 2160 * time.Hour, "0.5w": 84 * time.Hour, "-1d": -24 * time.Hour,
	} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "5", "d", "soon", "1.2.3d", "NaNd", "999999999w"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "12": 12, "12B": 12, "1e6": 1e6, "500KiB": 500 << 10, "1.5m": 3 << 19, "10 GB": 10 << 30, "2Ti": 2 << 40,
	} {
		if got, err := ParseSize(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "MiB", "-1M", "5mm", "1.2.3", "1e999", "99999999TiB"} {
		if got, err := ParseSize(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestZones(t *testing.T) {
	for _, c := range []struct{ name, locale, want string }{
		{"GMT", "", "+00:00"}, {"CDT", "", "-05:00"}, {"acst", "", "+09:30"},
		{"IST", "en-in", "+05:30"}, {"IST", "en-IE", "+01:00"},
		{"CST", "en", "-06:00"}, {"CST", "zh-cn", "+08:00"},
		{"ET", "en", "-04:00"}, {"et", "fr", ""}, {"noon", "", ""}, {"", "", ""},
	} {
		got := ""
		if zone, known := Zone(c.name, c.locale); known {
			got = time.Date(2026, time.July, 1, 0, 0, 0, 0, zone).Format("-07:00")
		}
		if got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.name, c.locale, got, c.want)
		}
	}
}
