package embedded

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/metadata"
	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// maxExpansion bounds how many times its own size data may have once its references are followed.
const maxExpansion = 4

// flightPush starts a script in which the app router of Next.js sends a piece of its data.
const flightPush = "self.__next_f.push([1,"

func isFlightScript(script string) bool {
	return strings.HasPrefix(script, flightPush)
}

// flightData decodes the pieces of React's flight format. Its rows are "id:JSON" on a line, or "id:Tsize,text"
// for a long string, to which the others refer as "$id".
func flightData(scripts []string) any {
	var stream strings.Builder
	cost := 0
	for _, script := range scripts {
		encoded, found := strings.CutPrefix(script, flightPush)
		if !found {
			continue
		}
		cost += metadata.JSONCost(encoded)
		if cost > metadata.MaxJSONCost {
			return nil
		}
		var piece string
		_ = json.NewDecoder(strings.NewReader(encoded)).Decode(&piece) // anything else leaves it empty
		stream.WriteString(piece)
	}
	var rows []any
	texts := map[string]string{}
	for rest := stream.String(); rest != ""; {
		var id, row string
		id, rest, _ = strings.Cut(rest, ":")
		if !strings.HasPrefix(rest, "T") {
			row, rest, _ = strings.Cut(rest, "\n")
			if textutil.ContainsAny(row, `title"`, `headline"`) {
				rows = append(rows, dataIn(row))
			}
			continue
		}
		row, rest, _ = strings.Cut(rest[1:], ",")
		size, err := strconv.ParseUint(row, 16, 31)
		if err != nil || int(size) > len(rest) {
			break
		}
		texts["$"+id], rest = strings.ToValidUTF8(rest[:size], ""), rest[size:]
	}
	e := expansion{budget: maxExpansion * stream.Len(), lookUp: func(value any) any {
		if reference, ok := value.(string); ok && texts[reference] != "" {
			return texts[reference]
		}
		return value
	}}
	return e.expand(rows, 0)
}

// isNuxtPayload is true of the flat table in which Nuxt sends its data. It starts with a wrapper around entry 1.
func isNuxtPayload(table []any) bool {
	if len(table) < 2 {
		return false
	}
	wrapper, _ := table[0].([]any)
	return len(wrapper) == 2 && (wrapper[0] == "ShallowReactive" || wrapper[0] == "Reactive")
}

// nuxtData builds the data from its table, where each number in a list or an object is the index of its value.
func nuxtData(table []any, size int) any {
	e := expansion{budget: maxExpansion * size, lookUp: func(value any) any {
		if index, ok := value.(float64); ok && index >= 0 && index < float64(len(table)) {
			return table[int(index)]
		}
		return nil // the name of a wrapper
	}}
	return e.expand(1.0, 0)
}

// expansion replaces references by their values, until its budget of bytes is spent or it takes too much memory.
type expansion struct {
	lookUp func(value any) any
	budget int
	cost   int
}

func (e *expansion) expand(value any, depth int) any {
	if e.budget < 0 || e.cost > metadata.MaxJSONCost || depth > maxDataDepth {
		return nil
	}
	switch value := e.lookUp(value).(type) {
	case string:
		e.budget -= len(value)
		e.cost += metadata.ByteCost * len(value)
		return value
	case []any:
		e.budget -= len(value)
		e.cost += metadata.ValueCost * len(value)
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = e.expand(item, depth+1)
		}
		return items
	case metadata.Object:
		e.budget -= len(value)
		e.cost += metadata.ObjectCost + metadata.ValueCost*len(value)
		fields := make(metadata.Object, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			e.budget -= len(key)
			fields[key] = e.expand(value[key], depth+1)
		}
		return fields
	default:
		return value
	}
}
