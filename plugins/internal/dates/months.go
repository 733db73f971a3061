package dates

import "strings"

// monthNames holds English, German, French, Spanish, Italian, Portuguese, Dutch, the
// Scandinavian languages, Finnish, Polish, Czech, Romanian, Turkish and Russian, in the case that dates use.
var monthNames = [12]string{
	"january januar jänner janvier enero gennaio janeiro januari tammikuuta stycznia ledna ianuarie ocak января",
	"february februar février fevrier febrero febbraio fevereiro februari " +
		"helmikuuta lutego února februarie şubat февраля",
	"march märz maerz mrz mars marzo março maart mrt marts maaliskuuta marca března martie mart марта",
	"april avril abril aprile huhtikuuta kwietnia dubna aprilie nisan апреля",
	"may mai mayo maggio maio mei maj toukokuuta maja května mayıs мая",
	"june juni juin junio giugno junho kesäkuuta czerwca června iunie haziran июня",
	"july juli juillet julio luglio julho heinäkuuta lipca července iulie temmuz июля",
	"august août aout agosto augustus augusti elokuuta sierpnia srpna ağustos августа",
	"september septembre septiembre setiembre settembre setembro syyskuuta września září septembrie eylül сентября",
	"october oktober octobre octubre ottobre outubro lokakuuta października října octombrie ekim октября",
	"november novembre noviembre novembro marraskuuta listopada listopadu noiembrie kasım ноября",
	"december dezember décembre decembre diciembre dicembre dezembro desember " +
		"joulukuuta grudnia prosince decembrie aralık декабря",
}

// month reads a lower-case name or its abbreviation, and gives 0 for any other word.
func month(word string) int {
	if len(word) < 3 {
		return 0
	}
	for i, names := range monthNames {
		if !strings.Contains(names, word) {
			continue
		}
		for name := range strings.SplitSeq(names, " ") {
			if name == word || strings.HasPrefix(name, word) && len([]rune(word)) <= 4 {
				return i + 1
			}
		}
	}
	return 0
}

// IsMonth reports whether a word is a month's name or its abbreviation.
func IsMonth(word string) bool {
	return month(strings.ToLower(strings.TrimSuffix(word, "."))) != 0
}
