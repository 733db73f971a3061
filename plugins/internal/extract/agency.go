package extract

import (
	"slices"
	"strings"
)

// maxAgencyCredit is the most bytes of a credit such as "dpa/AFP".
const maxAgencyCredit = 30

// agencyCredit reads the brackets in which a wire story names its agency: "LONDON (Reuters) - " at its start,
// or "(dpa/AFP)" at its end.
func (p *page) agencyCredit() []string {
	if len(p.body) == 0 {
		return nil
	}
	_, opening, _ := strings.Cut(clip(p.blockText(p.body[0]), 60), "(")
	opening, rest, _ := strings.Cut(opening, ")")
	if hasAnyPrefix(rest, " -", " –", " —") && namesAgency(opening) {
		return []string{opening}
	}
	last := clipStart(p.blockText(p.body[len(p.body)-1]), 2*maxAgencyCredit)
	at := strings.LastIndexByte(last, '(')
	closing, isBracketed := strings.CutSuffix(last[at+1:], ")")
	if isBracketed && endsLikeSentence(last[:max(at, 0)]) && namesAgency(closing) || at < 0 && namesAgency(last) {
		return []string{closing}
	}
	return nil
}

// namesAgency allows for the initials of an editor beside the agency's name.
func namesAgency(credit string) bool {
	parts := strings.FieldsFunc(strings.ToLower(credit), func(r rune) bool { return r == '/' || r == ',' })
	return len(credit) <= maxAgencyCredit && slices.ContainsFunc(parts, func(part string) bool {
		switch strings.TrimSpace(part) {
		case "reuters", "ap", "afp", "bloomberg", "upi", "aap", "pti", "ians", "xinhua", "kyodo", "yonhap", "tass",
			"dpa", "epd", "kna", "sid", "apa", "sda", "ansa", "efe", "europa press",
			"lusa", "anp", "belga", "pap", "čtk":
			return true
		}
		return false
	})
}
