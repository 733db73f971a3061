package job

import "strings"

// BodyStart is where the story's text begins in a job's FeedText. Stored documents depend on it.
const BodyStart = "<body><article>"

// HasBody is false of a FeedText that only names authors and categories.
func HasBody(feedText string) bool {
	return strings.Contains(feedText, BodyStart)
}
