package render

import (
	"fmt"
	"os/exec"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/problem"
)

// ErrNoBrowser is returned when there is nothing to render with.
var ErrNoBrowser = problem.New(furrowv1.Cause_CAUSE_NO_BROWSER, "rendering needs Chromium or Chrome: install it "+
	"(`apt install chromium`, `dnf install chromium` or `brew install --cask google-chrome`)")

// Find gives the path of the browser that setting names, or of an installed one if setting is empty.
func Find(setting string) (string, error) {
	if setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("%w: %w", err, ErrNoBrowser)
		}
		return path, nil
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNoBrowser
}
