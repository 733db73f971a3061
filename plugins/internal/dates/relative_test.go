package dates

import (
	"testing"
	"time"
)

// countBack counts back from 06:00 on 10 March 2026.
func countBack(text, locale string) string {
	age, found := Age(text, locale)
	if !found {
		return ""
	}
	return show(Before(time.Date(2026, 3, 10, 7, 0, 0, 0, time.FixedZone("", 3600)), age))
}

func TestThreeDaysAgoInEachLanguage(t *testing.T) {
	for _, text := range []string{
		"3 days ago", "Three days ago", "3d ago", "vor 3 Tagen", "il y a 3 jours", "hace 3 días", "3 giorni fa", "há 3 dias",
		"3 dias atrás", "3 dagen geleden", "för 3 dagar sedan", "for 3 dage siden", "3 dager siden", "3 päivää sitten",
		"3 dni temu", "před 3 dny", "acum 3 zile", "3 gün önce", "3 дня назад", "3日前", "3天前", "3일 전",
		"قبل ٣ أيام", "منذ 3 أيام", "3 hari yang lalu", "3 hari lalu", "3 दिन पहले", "3 วันที่ผ่านมา", "prije 3 dana", "3 ngày trước",
	} {
		if got := countBack("Ann Lee · "+text+" · 4 min read", ""); got != "2026-03-07" {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestAgesCountFromTheMoment(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"2 hours ago", "", "2026-03-10"},
		{"7 hrs. ago", "", "2026-03-09"},
		{"45 minutes ago", "", "2026-03-10"},
		{"a day ago", "", "2026-03-09"},
		{"2 weeks ago", "", "2026-02-24"},
		{"vor einer Woche", "", "2026-03-03"},
		{"il y a une heure", "", "2026-03-10"},
		{"un’ora fa", "", "2026-03-10"},
		{"неделю назад", "", "2026-03-03"},
		{"před týdnem", "", "2026-03-03"},
		{"Yesterday", "", "2026-03-09"},
		{"Posted yesterday at 20:19", "de", "2026-03-09"},
		{"Today, 5:10 am", "en", "2026-03-10"},
		{"Today at 5 am", "en", "2026-03-10"},
		{"Vorgestern, 14:30 Uhr", "de-AT", "2026-03-08"},
		{"Publié hier à 09h15", "fr", "2026-03-09"},
		{"avant-hier", "fr", "2026-03-08"},
		{"Aujourd’hui à 05:00", "fr", "2026-03-10"},
		{"i går kl. 14.30", "nb", "2026-03-09"},
	} {
		if got := countBack(c.text, c.locale); got != c.want {
			t.Errorf("%q in %q gives %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}

func TestOtherSpansOfTimeAreNoAges(t *testing.T) {
	for _, text := range []string{
		"5 min read", "for 3 days", "3 months ago", "2 years ago", "days ago", "a long time ago", "1.5 days ago", "12345 days ago",
		"3 days | ago", "Ann Lee, Farming Today", "Today in history", "Yesterday's prices", "Klicken Sie hier", "Tom Ayer", "",
	} {
		for _, locale := range []string{"", "en", "de"} {
			if got := countBack(text, locale); got != "" {
				t.Errorf("%q in %q gives %q", text, locale, got)
			}
		}
	}
}

func FuzzAge(f *testing.F) {
	for _, text := range []string{"999 weeks ago", "il y a 3 jours", "avant-hier", "3日前", "i går kl. 14.30"} {
		f.Add(text, "fr")
	}
	f.Fuzz(func(t *testing.T, text, locale string) {
		if age, found := Age(text, locale); found && (age < 0 || age > 999*7*oneDay) {
			t.Errorf("%q gives %v", text, age)
		}
	})
}
