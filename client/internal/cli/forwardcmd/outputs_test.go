package forwardcmd

import (
	"strings"
	"testing"

	"github.com/furrow/furrow/client/internal/cli/command"
)

func TestOutputsTakeTheFlagsAsKeysAndSecretsFromTheEnvironment(t *testing.T) {
	t.Setenv("HOOK", "hunter2")
	outputs, err := parseOutputs(&command.Env{}, `outputs:
  - &first {consumer: a, to: "https://example.test/${HOOK}", password: pa$$word, from_now: yes, min-relevance: 0.5}
  - {<<: *first, consumer: b}`)
	if err != nil {
		t.Fatal(err)
	}
	o := outputs[1]
	if o.Consumer != "b" || o.To != "https://example.test/hunter2" || o.Password != "pa$$word" || !o.FromNow ||
		o.Filter.GetMinRelevance() != 0.5 {
		t.Errorf("got %+v", o)
	}
}

func TestMistakesInOutputsNameTheirLineAndNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"":                               `"outputs"`,
		"outputs: hunter2":               "line 1: expected lines",
		"outputs:\n- hunter2":            "line 2: expected lines",
		"outputs:\n- to: hunter2":        `line 2: an output needs "consumer"`,
		"outputs:\n- url: hunter2":       `line 2: unknown key "url"`,
		"outputs:\n- secret: [hunter2]":  "line 2: secret takes one value",
		"outputs:\n- match:":             "line 2: match has no value",
		"outputs:\n- match: #flu":        "line 2: match has no value",
		"outputs:\n- site: ' '":          "line 2: site has no value",
		"outputs:\n- to: ${NOT_SET_ONE}": "no NOT_SET_ONE",
		"outputs:\n- {consumer: a, to: x}\n- {consumer: a, to: y}": "line 3: the consumer",
	} {
		_, err := parseOutputs(&command.Env{}, text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q and no secret", err, want)
		}
	}
}
