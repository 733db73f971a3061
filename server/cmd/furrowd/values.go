package main

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/furrow/furrow/plugins/sdk/units"
)

// leastRetainedBytes leaves room for the schema and a scorer's state.
const leastRetainedBytes = 1 << 20

func intoRetainedBytes(field *int64) func(string) error {
	return func(text string) error {
		bytes, err := units.ParseSize(text)
		if err != nil || bytes != 0 && bytes < leastRetainedBytes {
			return errors.New("expected a size of at least 1MiB with its unit, such as 500MiB or 10GiB")
		}
		*field = bytes
		return nil
	}
}

func intoFileBytes(field *int64) func(string) error {
	return func(text string) error {
		const least = 1000 // a smaller number surely lacks its unit
		bytes, err := units.ParseSize(text)
		if err != nil || bytes < least {
			return errors.New("expected a size with its unit, such as 100MB")
		}
		*field = bytes
		return nil
	}
}

// durationValue is a flag that also knows days and weeks.
type durationValue time.Duration

func addDuration(set *pflag.FlagSet, field *time.Duration, name string, byDefault time.Duration, usage string) {
	*field = byDefault
	set.Var((*durationValue)(field), name, usage)
}

func (v *durationValue) Type() string { return "duration" }

func (v *durationValue) String() string {
	if *v == 0 {
		return "0" // which the help leaves out
	}
	return time.Duration(*v).String()
}

func (v *durationValue) Set(text string) error {
	d, err := units.ParseDuration(text)
	if err != nil {
		return err
	}
	if d < 0 {
		return errors.New("expected a length of time that is not negative")
	}
	*v = durationValue(d)
	return nil
}
