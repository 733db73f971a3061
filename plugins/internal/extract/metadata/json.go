package metadata

import (
	"encoding/json"
	"strings"
)

// The costs of decoding JSON.
const (
	// MaxJSONCost bounds the memory of decoded JSON, in bytes. Data past it is passed over, and the page still read.
	MaxJSONCost = 48 << 20
	// ObjectCost and ValueCost are about what an object and any other value take once they are decoded.
	ObjectCost = 350
	ValueCost  = 50
	// ByteCost allows for the copies of a text on its way from JSON to HTML.
	ByteCost = 8
)

// Object is a decoded JSON object.
type Object = map[string]any

// JSONCost estimates the memory that decoding takes, without decoding.
func JSONCost(text string) int {
	values := strings.Count(text, ",") + strings.Count(text, "[")
	return ByteCost*len(text) + ObjectCost*strings.Count(text, "{") + ValueCost*values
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

// ListOf gives a JSON list, or a single value as a list of one.
func ListOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// StringsIn gives the strings in a JSON list, or a single one.
func StringsIn(value any) (all []string) {
	for _, item := range ListOf(value) {
		if s, ok := item.(string); ok {
			all = append(all, s)
		}
	}
	return all
}
