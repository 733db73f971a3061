package analysis

import (
	"slices"
	"strings"
)

// englishStopWords are its function words, and what an apostrophe leaves of them.
const englishStopWords = `
	a about above after again against all also am an and any are aren as at be because been before being below between
	both but by can could couldn d did didn do does doesn doing don down during each few for from further had hadn has
	hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself just ll m me
	might more most must my myself no nor not now of off on once only or other our ours ourselves out over own re s
	same shall she should shouldn so some such t than that the their theirs them themselves then there these they this
	those through to too under until up ve very was wasn we were weren what when where which while who whom why will
	with would wouldn you your yours yourself`

// englishCommon leaves out the stop words that are also names and nouns, or that change a verb: "will", "down".
const englishCommon = "a about after all also an and any are as at be because been before being but by can could " +
	"did do does for from had has have he her him his how i if in into is it its me more my no not of on or our she " +
	"should so some such than that the their them then there these they this those to was we were what when where " +
	"which while who why with would you your"

// englishIrregulars are words whose forms have different stems. A form after ~ is also an unrelated word, as "rose" is.
// A search for "rise" finds "rose" in lower case, but a search for "rose" does not find "rise".
const englishIrregulars = `
	analysis analyses, bacterium bacteria, bus buses, calf calves, child children, crisis crises, criterion criteria,
	diagnosis diagnoses, foot feet, fungus fungi, gas gases, goose geese, half halves, hoof hooves, index indices,
	knife knives, larva larvae, leaf ~leaves, life ~lives, loaf loaves, louse lice, man men, mouse mice, ox oxen,
	phenomenon phenomena, shelf shelves, thief thieves, tooth teeth, wife wives, wolf wolves, woman women,
	arise arose arisen, beat beaten, become became, begin began begun, bite bitten, bleed bled, blow blew blown,
	break ~broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
	choose chose chosen, come came, deal dealt, dig dug, draw ~drew drawn, drink drank ~drunk, drive drove driven,
	eat ate eaten, fall ~fell fallen, feed ~fed, feel ~felt, fight fought, find ~found, flee fled, fly flew flown,
	forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
	go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known,
	lay laid, lead ~led, learn learnt, leave ~left, lend ~lent, lose lost, make made, mean meant, meet ~met, mow mown,
	overtake overtook overtaken, pay paid, rebuild rebuilt, ride rode ridden, rise ~rose risen, run ran, say said,
	see ~saw seen, seek sought, sell sold, send sent, shake shook shaken, shear shorn, shoot ~shot, show shown,
	shrink shrank shrunk, sing sang sung, sink sank sunk, sit ~sat, slide slid, sow sown, speak ~spoke spoken,
	spend spent, spill spilt, stand stood, steal stole stolen, stick stuck, strike struck, sweep swept, swim swam swum,
	take took taken, teach taught, tear tore torn, tell told, think ~thought, throw threw thrown, uphold upheld,
	wear wore worn, win ~won, withdraw withdrew withdrawn, withhold withheld, write wrote written, and ~&,
	% percent`

// withoutEnglishEndings takes off the endings of number and tense, and whatever they change in a word's spelling.
// It need not leave a real word, only one that differs between relatives with the same stem.
func withoutEnglishEndings(word string) string {
	word = strings.ReplaceAll(american(word), "y", "i")
	for {
		shorter := strings.TrimSuffix(strings.TrimSuffix(word, "ing"), "ed")
		shorter = strings.TrimRight(shorter, "es")
		if n := len(shorter); n > 1 && shorter[n-1] == shorter[n-2] {
			shorter = shorter[:n-1]
		}
		if shorter == word {
			return word
		}
		word = shorter
	}
}

// addsSilentE is true if word is other plus a final e, which makes a different word: "France" and "francs".
func addsSilentE(word, other string) bool {
	singular, isPlural := strings.CutSuffix(word, "s")
	short, found := strings.CutSuffix(singular, "e")
	if !found || short == "" || short != other && short+"s" != other {
		return false
	}
	return !isPlural || !strings.ContainsAny(short[len(short)-1:], "sxzhoi") // as in "taxes" and "potatoes"
}

// IsEnglishStopWord takes a word in lower case.
func IsEnglishStopWord(word string) bool {
	return slices.Contains(languagesByStopWord()[word], "en")
}
