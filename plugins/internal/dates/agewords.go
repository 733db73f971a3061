package dates

import (
	"strings"
	"time"
	"unicode"
)

// The words of relative dates, in the languages of monthNames and in the cases that "ago" takes.

func unitOf(word string) (time.Duration, bool) {
	switch word {
	case "second", "seconds", "sec", "secs", "sekunde", "sekunden", "seconde", "secondes",
		"seconden", "segundo", "segundos", "secondi", "sekund", "sekunder", "sekuntia",
		"sekundy", "sekundami", "secunde", "saniye", "секунд", "секунды", "秒", "초":
		return time.Second, true
	case "minute", "minutes", "min", "mins", "m", "minuten", "minuto", "minutos", "minuti", "minuut",
		"minut", "minuter", "minutt", "minutter", "minuutti", "minuuttia", "minutę", "minuty",
		"minutou", "minutami", "dakika", "минуту", "минуты", "минут", "分", "分钟", "分鐘", "분":
		return time.Minute, true
	case "hour", "hours", "hr", "hrs", "h", "stunde", "stunden", "std", "heure", "heures",
		"hora", "horas", "ora", "ore", "un'ora", "un’ora", "uur", "uren", "timme", "timmar",
		"time", "timer", "tunti", "tuntia", "godzinę", "godziny", "godzin", "godz",
		"hodinou", "hodinami", "oră", "saat", "час", "часа", "часов", "時間", "小时", "小時", "시간":
		return time.Hour, true
	case "day", "days", "d", "tag", "tagen", "jour", "jours", "día", "días", "dia", "dias",
		"giorno", "giorni", "dag", "dagen", "dagar", "dage", "dager", "päivä", "päivää", "dzień",
		"dni", "dnem", "dny", "zi", "zile", "gün", "день", "дня", "дней", "日", "天", "일":
		return oneDay, true
	case "week", "weeks", "wk", "wks", "w", "woche", "wochen", "semaine", "semaines", "semana", "semanas", "settimana",
		"settimane", "weken", "vecka", "veckor", "uge", "uger", "uke", "uker", "viikko",
		"viikkoa", "tydzień", "tygodnie", "tygodni", "týdnem", "týdny", "săptămână",
		"săptămâni", "hafta", "неделю", "недели", "недель", "週間", "周", "週", "주":
		return 7 * oneDay, true
	}
	return 0, false
}

// isOneUnit is true of the singular forms that stand without a count.
func isOneUnit(word string) bool {
	switch word {
	case "un'ora", "un’ora", "minuutti", "tunti", "päivä", "viikko", "minutę", "godzinę", "dzień", "tydzień",
		"minutou", "hodinou", "dnem", "týdnem", "минуту", "час", "день", "неделю":
		return true
	}
	return false
}

// countOf gives 0 for anything but a count of up to three digits, or a small one in words.
func countOf(word string) int {
	switch word {
	case "a", "an", "one", "einem", "einer", "un", "une", "una", "um", "uma", "een",
		"één", "en", "ett", "et", "o", "bir":
		return 1
	case "two", "zwei", "deux", "dos", "due", "dois", "duas", "twee":
		return 2
	case "three", "drei", "trois", "tres", "tre", "três", "drie":
		return 3
	case "four", "vier", "quatre", "cuatro", "quattro", "quatro":
		return 4
	case "five", "fünf", "cinq", "cinco", "cinque", "vijf":
		return 5
	case "six", "sechs", "seis", "sei", "zes":
		return 6
	}
	if len(word) > 3 {
		return 0
	}
	return number(word)
}

func precedesAge(word string) bool {
	switch word {
	case "vor", "hace", "há", "před", "acum":
		return true
	}
	return false
}

func followsAge(word string) bool {
	switch word {
	case "ago", "fa", "atrás", "geleden", "sedan", "siden", "sitten", "temu", "önce", "назад":
		return true
	}
	return false
}

// daysBack reads a day's name in the page's language, or in English, which templates keep.
func daysBack(word, language string) (days int, found bool) {
	for _, names := range [...]string{dayNames(language), dayNames("en")} {
		if !strings.Contains(names, word) {
			continue
		}
		days = 0
		for forms := range strings.SplitSeq(names, " ") {
			for form := range strings.SplitSeq(forms, "/") {
				if form == word {
					return days, true
				}
			}
			days++
		}
	}
	return 0, false
}

// dayNames lists today, yesterday and the day before that, with a slash between spellings.
func dayNames(language string) string {
	switch language {
	case "de":
		return "heute gestern vorgestern"
	case "fr":
		return "aujourd'hui/aujourd’hui/aujourd hier"
	case "es":
		return "hoy ayer anteayer"
	case "it":
		return "oggi ieri"
	case "pt":
		return "hoje ontem anteontem"
	case "nl":
		return "vandaag gisteren eergisteren"
	case "sv", "da", "no", "nb", "nn":
		return "idag igår"
	case "fi":
		return "tänään eilen"
	case "pl":
		return "dziś/dzisiaj wczoraj przedwczoraj"
	case "cs":
		return "dnes včera předevčírem"
	case "ro":
		return "azi/astăzi ieri"
	case "tr":
		return "bugün dün"
	case "ru":
		return "сегодня вчера позавчера"
	}
	return "today yesterday"
}

func isNoLetter(r rune) bool {
	return !unicode.IsLetter(r)
}
