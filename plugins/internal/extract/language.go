package extract

import "strings"

// localeOf drops a declared locale that the text has proved wrong, since dates are written as the text is.
func localeOf(language, declared string) string {
	if language == "" || declared == language || strings.HasPrefix(declared, language+"-") {
		return declared
	}
	return language
}
