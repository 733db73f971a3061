package extract

import (
	"encoding/json"
	"strings"
)

const (
	// maxJSONCost bounds the memory of decoded JSON, in bytes. Data past it is passed over, and the page still read.
	maxJSONCost = 48 << 20
	// objectCost and valueCost are about what an object and any other value take once they are decoded.
	objectCost = 350
	valueCost  = 50
	// byteCost allows for the copies of a text on its way from JSON to HTML.
	byteCost = 8
)

type object = map[string]any

// jsonCost estimates the memory that decoding takes, without decoding.
func jsonCost(text string) int {
	values := strings.Count(text, ",") + strings.Count(text, "[")
	return byteCost*len(text) + objectCost*strings.Count(text, "{") + valueCost*values
}

// decodeJSON forgives raw line breaks in strings, wrappers around the value, and anything after it.
func decodeJSON(script string) (value any) {
	if json.Unmarshal([]byte(script), &value) == nil {
		return value
	}
	script = strings.Map(func(r rune) rune { return max(r, ' ') }, strings.ReplaceAll(script, "<![CDATA[", ""))
	_ = json.NewDecoder(strings.NewReader(script[max(0, strings.IndexAny(script, "{[")):])).Decode(&value)
	return value
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func stringsIn(value any) (all []string) {
	for _, item := range listOf(value) {
		if s, ok := item.(string); ok {
			all = append(all, s)
		}
	}
	return all
}
