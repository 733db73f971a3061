package extract

import "strings"

// The words with which pages say what a date is the date of.

func speaksOfPosting(text string) bool {
	return hasAnyPrefix(strings.ToLower(text[:min(len(text), 24)]),
		"posted", "published", "this entry was", "updated", "last updated", "last modified",
		"veröffentlicht", "publiziert", "erschienen ", "erstellt ", "geschrieben ", "verfasst ", "eingestellt ",
		"gepostet", "dieser beitrag wurde", "dieser eintrag wurde", "aktualisiert", "zuletzt aktualisiert",
		"publié ", "mis à jour", "publicado ", "actualizado ", "pubblicato ", "geplaatst ", "gepubliceerd")
}

func datesSomethingElse(line string) bool {
	return hasAnyPrefix(line, "Joined", "Registered", "Registriert", "Member since", "Born ", "Born:", "Deadline",
		"Expires", "When:", "Wann:", "Termin:")
}

func isLabelledDate(line string) bool {
	return strings.ContainsAny(line, "0123456789") &&
		(speaksOfPosting(line) || hasAnyPrefix(line, "Date:", "Datum", "Fecha:", "Data:", "Stand:") ||
			publishingLabel(line).size() > 0 && !endsLikeSentence(line))
}

func publishingLabel(line string) span {
	return findLabel(line, "posted", "published", "veröffentlicht", "publié", "publicado", "pubblicato", "gepubliceerd")
}

func updateLabel(line string) span {
	return findLabel(line, "updated", "modified", "last edited", "aktualisiert", "aktualisierung", "letzte änderung",
		"geändert", "mis à jour", "mise à jour", "modifié", "actualizado", "aggiornato", "atualizado", "bijgewerkt")
}

// findLabel gives where the earliest of some lower-case labels stands, or an empty span.
func findLabel(line string, labels ...string) (found span) {
	lower := strings.ToLower(line)
	if len(lower) != len(line) { // as with the Turkish İ; places in the one would not hold for the other
		lower = line
	}
	for _, label := range labels {
		if at := strings.Index(lower, label); at >= 0 && (found.size() == 0 || at < found.from) {
			found = span{at, at + len(label)}
		}
	}
	return found
}

// cutUpdate parts what a line says of publishing from what it says of a later change.
func cutUpdate(line string) (original, update string) {
	label := updateLabel(line)
	if label.size() == 0 {
		return line, ""
	}
	original, update = line[:label.from], line[label.from:]
	if later := publishingLabel(update); later.size() > 0 {
		return original + update[later.from:], update[:later.from]
	}
	return original, update
}
