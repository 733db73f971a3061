package topic

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/furrow/furrow/plugins/sdk/analysis"
	"github.com/furrow/furrow/plugins/sdk/yamlfile"
)

// maxPhrases bounds a file's terms, since one value may list many.
const maxPhrases = 500_000

// reader takes the values of a topic out of a file.
type reader struct {
	*yamlfile.Reader
	phraseCount int
	analyzer    analysis.Analyzer
}

// text drops the curly quotes that a word processor puts in the place of YAML's.
func (r *reader) text(n *yaml.Node) string {
	return strings.Trim(r.Text(n), " \t\n“”‘’")
}

func (r *reader) number(n *yaml.Node, least, most float64) float64 {
	value, err := strconv.ParseFloat(r.text(n), 64)
	if inRange := value >= least && value <= most; err != nil || !inRange {
		r.Fail(n, "expected a number from %v to %v, not %.60q", least, most, r.text(n))
	}
	return value
}
