package dates

import (
	"testing"
	"time"
)

func show(d Date) string {
	switch {
	case d.IsZero():
		return ""
	case d.HasTime:
		return d.Time.Format("2006-01-02 15:04")
	}
	return d.Time.Format(time.DateOnly)
}

var examples = []struct{ text, locale, want string }{
	{"2026-03-10T11:00:00.250+05:30", "", "2026-03-10 05:30"},
	{"2026-03-10T11:00:00Z", "", "2026-03-10 11:00"},
	{"2026-03-10 11:00:00 -0500", "", "2026-03-10 16:00"},
	{"2026-03-10T00:00:00+01:00", "", "2026-03-10"},
	{"20260310", "", "2026-03-10"},
	{"20260310T1100Z", "", "2026-03-10 11:00"},
	{"1773140400", "", "2026-03-10 11:00"},
	{"Tue, 10 Mar 2026 11:00:00 CDT", "", "2026-03-10 16:00"},
	{"Tue Mar 10 11:00:00 EST 2026", "", "2026-03-10 16:00"},
	{"Published March 10th, 2026 at 9:05 p.m. AEDT", "", "2026-03-10 10:05"},
	{"12:30 AM ET, Wed July 1, 2026", "en", "2026-07-01 04:30"},
	{"Jan. 5, 2026, 3pm PT", "en-US", "2026-01-05 23:00"},
	{"Sept. 5, 2026 10:00 GMT+2", "", "2026-09-05 08:00"},
	{"10. März 2026, 14:30 Uhr MEZ", "de", "2026-03-10 13:30"},
	{"Publié le 1er août 2026 à 09h15", "fr", "2026-08-01 09:15"},
	{"3 juil. 2026", "fr", "2026-07-03"},
	{"10 de marzo de 2026", "es", "2026-03-10"},
	{"10 maggio 2026", "it", "2026-05-10"},
	{"10 października 2026", "pl", "2026-10-10"},
	{"2026年3月10日 11:00", "ja", "2026-03-10 11:00"},
	{"03.04.2026", "", "2026-04-03"},
	{"03.04.2026 - 05.04.2026", "", "2026-04-03"},
	{"03/04/2026", "en-US", "2026-03-04"},
	{"03/04/2026", "en-GB", "2026-04-03"},
	{"25/04/2026", "", "2026-04-25"},
	{"03/04/2026", "en", ""},
	{"10 March", "", ""},
	{"March 2026", "", ""},
	{"yesterday at 20:19", "", ""},
	{"2026-02-30", "", ""},
	{"1970-01-01T00:00:00Z", "", ""},
}

func TestParse(t *testing.T) {
	for _, c := range examples {
		if got := show(Parse(c.text, c.locale)); got != c.want {
			t.Errorf("Parse(%q, %q) = %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}

func TestInURL(t *testing.T) {
	for path, want := range map[string]string{
		"/2026/03/10/oats": "2026-03-10", "/news/2026/mar/10/oats": "2026-03-10", "/oats-20260310.html": "2026-03-10",
		"/2026/03/oats": "", "/id/20269910": "", "/x?d=/2026/03/10/": "",
	} {
		if got := show(InURL("http://farm.test" + path)); got != want {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range examples {
		f.Add(c.text, c.locale)
	}
	f.Fuzz(func(t *testing.T, text, locale string) {
		for _, d := range []Date{Parse(text, locale), InURL(text)} {
			if !d.IsZero() && (d.Time.Year() < 1899 || d.Time.Year() > 2100 || !d.HasTime && d.Time.Unix()%(24*60*60) != 0) {
				t.Errorf("%q gives %+v", text, d)
			}
		}
	})
}

func TestYearsOfTwoDigits(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"10.03.26", "", "2026-03-10"},
		{"Ann Lee | 10.03.26, 14:30", "de", "2026-03-10 14:30"},
		{"3/10/26", "en-US", "2026-03-10"},
		{"10-Mar-99", "", "1999-03-10"},
		{"10.Mär.26", "de", "2026-03-10"},
		{"10 March 2026", "", "2026-03-10"},
		{"10 มี.ค. 69", "th", "2026-03-10"},
		{"3/10/26", "en", ""},
		{"version 1.2.26", "", ""},
		{"10.03.26.4", "", ""},
		{"10 Mar.11:00", "", ""},
	} {
		if got := show(ParseShort(c.text, c.locale)); got != c.want {
			t.Errorf("ParseShort(%q, %q) = %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}

func TestDatesInOtherLanguagesAndCalendars(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"الخميس 5 فبراير 2026", "ar", "2026-02-05"},
		{"٥ شباط ٢٠٢٦ - ٠٩:١٥ م", "ar", "2026-02-05 21:15"},
		{"5 تشرين الثاني 2026 م 09:15", "ar", "2026-11-05 09:15"},
		{"5 ابريل، 2026", "ar", "2026-04-05"},
		{"1 رمضان 1447 هـ", "ar", "2026-02-18"},
		{"2 رمضان 1447 هـ - 20 فبراير 2026 م", "ar", "2026-02-20"},
		{"۱ فروردین ۱۴۰۵", "fa", "2026-03-21"},
		{"۱۴۰۳/۱۲/۳۰ ۱۴:۳۰", "fa", "2025-03-20 14:30"},
		{"۱۴۰۴/۱۲/۳۰", "fa", ""},
		{"1404/12/01", "en", ""},
		{"1 حمل 1405", "fa-AF", "2026-03-21"},
		{"5 กุมภาพันธ์ พ.ศ. 2569 เวลา 14.30 น.", "th", "2026-02-05 14:30"},
		{"๕ มี.ค. ๒๕๖๙", "th", "2026-03-05"},
		{"5 ม.ค. 2026", "th", "2026-01-05"},
		{"05/02/2569", "th", "2026-02-05"},
		{"መስከረም 1, 2018", "am", "2025-09-11"},
		{"令和8年2月5日", "ja", "2026-02-05"},
		{"民國115年2月5日", "zh-TW", "2026-02-05"},
		{"２０２６年２月５日 午後3時05分", "ja", "2026-02-05 15:05"},
		{"2026年2月5日下午3:05", "zh", "2026-02-05 15:05"},
		{"2月 5, 2026", "ja", "2026-02-05"},
		{"입력 2026. 2. 5. 오후 3:05", "ko", "2026-02-05 15:05"},
		{"2026년 2월 5일 오전 12시 05분", "ko", "2026-02-05 00:05"},
		{"2026.02.05 오후 3:05", "", "2026-02-05 15:05"},
		{"Kamis, 5 Maret 2026", "id", "2026-03-05"},
		{"5 Agu 2026", "id", "2026-08-05"},
		{"५ फरवरी २०२६", "hi", "2026-02-05"},
		{"৫ মার্চ, ২০২৬", "bn", "2026-03-05"},
		{"5 בפברואר 2026", "he", "2026-02-05"},
		{"5 Φεβρουαριου 2026, 3:05 μ.μ.", "el", "2026-02-05 15:05"},
		{"5 лютого 2026", "uk", "2026-02-05"},
		{"ngày 5 tháng 2 năm 2026", "vi", "2026-02-05"},
		{"2026. február 5.", "hu", "2026-02-05"},
		{"2026 m. vasario 5 d.", "lt", "2026-02-05"},
		{"2026. gada 5. februāris", "lv", "2026-02-05"},
		{"5 d’abril de 2026", "ca", "2026-04-05"},
		{"5 de febrero de 2026, 3:05 p. m.", "es", "2026-02-05 15:05"},
		{"5. listopada 2026.", "hr", "2026-10-05"},
		{"5 listopada 2026", "pl", "2026-11-05"},
		{"5 listopada 2026", "", ""},
		{"5. srpnja 2026.", "hr", "2026-07-05"},
		{"5 Februari 2026", "en", "2026-02-05"},
		{"5 things from March 2026", "en", ""},
		{"No. 5 / March 2026", "en", ""},
		{"5 of 12, 2026", "en", ""},
	} {
		if got := show(Parse(c.text, c.locale)); got != c.want {
			t.Errorf("Parse(%q, %q) = %q, want %q", c.text, c.locale, got, c.want)
		}
	}
}

func TestTimeWithoutAZoneSaysSo(t *testing.T) {
	for text, want := range map[string]bool{
		"2026-03-10T11:00:00": true, "10 March 2026, 11:00 by Ann": true, "2026-03-10": false, "1773140400": false,
		"2026-03-10T11:00:00Z": false, "2026-03-10 11:00Z": false, "2026-03-10 11:00 +0000": false, "10 March 2026 11:00 GMT": false,
	} {
		if got := Parse(text, "en").ZoneUnknown; got != want {
			t.Errorf("%q: ZoneUnknown is %v", text, got)
		}
	}
}
