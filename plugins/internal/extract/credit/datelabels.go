package credit

import (
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/outline"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// StartsWithPosted is true of a line that starts with "Posted", "Updated" or the like.
func StartsWithPosted(text string) bool {
	return textutil.HasAnyPrefix(strings.ToLower(text[:min(len(text), 24)]),
		"posted", "published", "this entry was", "updated", "last updated", "last modified",
		"veröffentlicht", "publiziert", "erschienen ", "erstellt ", "geschrieben ", "verfasst ", "eingestellt ",
		"gepostet", "dieser beitrag wurde", "dieser eintrag wurde", "aktualisiert", "zuletzt aktualisiert",
		"publié ", "mis à jour", "publicado ", "actualizado ", "pubblicato ", "geplaatst ", "gepubliceerd")
}

// DatesSomethingElse is true of a line that is labelled as the date of an event, a deadline or a person.
func DatesSomethingElse(line string) bool {
	return textutil.HasAnyPrefix(line, "Joined", "Registered", "Registriert", "Member since", "Born ", "Born:",
		"Deadline",
		"Expires", "When:", "Wann:", "Termin:")
}

// IsLabelledDate is true of a line with digits and a label such as "Published" or "Date:".
func IsLabelledDate(line string) bool {
	return strings.ContainsAny(line, "0123456789") &&
		(StartsWithPosted(line) || textutil.HasAnyPrefix(line, "Date:", "Datum", "Fecha:", "Data:", "Stand:") ||
			publishingLabel(line).Size() > 0 && !textutil.EndsLikeSentence(line))
}

func publishingLabel(line string) outline.Span {
	return findLabel(line, "posted", "published", "veröffentlicht", "publié", "publicado", "pubblicato", "gepubliceerd")
}

// UpdateLabel gives where a label such as "Updated" stands in a line, or an empty span.
func UpdateLabel(line string) outline.Span {
	return findLabel(line, "updated", "modified", "last edited", "aktualisiert", "aktualisierung", "letzte änderung",
		"geändert", "mis à jour", "mise à jour", "modifié", "actualizado", "aggiornato", "atualizado", "bijgewerkt")
}

// findLabel gives where the earliest of some lower-case labels stands, or an empty span.
func findLabel(line string, labels ...string) (found outline.Span) {
	lower := strings.ToLower(line)
	if len(lower) != len(line) { // as with the Turkish İ; places in the one would not hold for the other
		lower = line
	}
	for _, label := range labels {
		if at := strings.Index(lower, label); at >= 0 && (found.Size() == 0 || at < found.From) {
			found = outline.Span{From: at, To: at + len(label)}
		}
	}
	return found
}

// CutUpdate splits a line into what it says of publishing and what it says of a later change.
func CutUpdate(line string) (original, update string) {
	label := UpdateLabel(line)
	if label.Size() == 0 {
		return line, ""
	}
	original, update = line[:label.From], line[label.From:]
	if later := publishingLabel(update); later.Size() > 0 {
		return original + update[later.From:], update[:later.From]
	}
	return original, update
}
