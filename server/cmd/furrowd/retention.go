package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/furrow/furrow/server/internal/crawl"
)

// leastRetainedBytes leaves room for the schema and a scorer's state.
const leastRetainedBytes = 1 << 20

func addRetentionFlags(set *pflag.FlagSet, limits *crawl.Retention) {
	set.Func("retain-age", "remove articles that were found longer ago than this `duration`, such as 90d", func(text string) (err error) {
		const day = float64(24 * time.Hour)
		if days, ok := scaled(text, map[string]float64{"d": day, "w": 7 * day}); ok {
			limits.Age = time.Duration(days)
		} else if limits.Age, err = time.ParseDuration(text); err != nil || limits.Age < 0 {
			return errors.New("expected a length of time with its unit, such as 36h or 90d")
		}
		return nil
	})
	set.Func("retain-size", "remove the oldest articles to keep the database under this `size`, such as 10GiB", func(text string) error {
		bytes, ok := scaled(strings.TrimRight(strings.ToLower(text), "ib"), map[string]float64{"m": 1 << 20, "g": 1 << 30, "t": 1 << 40})
		if limits.Bytes = int64(bytes); text != "0" && (!ok || bytes < leastRetainedBytes) {
			return errors.New("expected a size of at least 1MiB with its unit, such as 500MiB or 10GiB")
		}
		return nil
	})
}

// scaled reads a number with one of the units.
func scaled(text string, units map[string]float64) (float64, bool) {
	for unit, scale := range units {
		if number, found := strings.CutSuffix(text, unit); found {
			n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
			return n * scale, err == nil && n >= 0 && n*scale < 1<<62
		}
	}
	return 0, false
}
