package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// raceFlag gives the programs the race detector if this test binary has it.
func raceFlag() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprint("-race=", slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
}

// logRacesIn has every program that is started from now on report to a file. A race would otherwise go unseen in
// a plugin, or in a process that a test kills.
func logRacesIn(folder string) error {
	return os.Setenv("GORACE", fmt.Sprintf(`atexit_sleep_ms=0 log_path="%s/race"`, folder))
}

// loggedRaces returns the reports, or nil if there are none.
func loggedRaces(folder string) error {
	files, err := filepath.Glob(filepath.Join(folder, "race.*"))
	for _, file := range files {
		report, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr, fmt.Errorf("a program under test has a data race:\n%s", report))
	}
	return err
}
