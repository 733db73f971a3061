package reason

import furrowv1 "github.com/furrow/furrow/proto/furrow/v1"

// Reason says what became of a URL.
type Reason = furrowv1.Reason

// Short names for the values, which reason.proto describes.
const (
	None             = furrowv1.Reason_REASON_UNSPECIFIED
	Waiting          = furrowv1.Reason_REASON_WAITING
	Delivered        = furrowv1.Reason_REASON_DELIVERED
	Duplicate        = furrowv1.Reason_REASON_DUPLICATE
	OffTopic         = furrowv1.Reason_REASON_OFF_TOPIC
	NotArticle       = furrowv1.Reason_REASON_NOT_ARTICLE
	Feed             = furrowv1.Reason_REASON_FEED
	TooOld           = furrowv1.Reason_REASON_TOO_OLD
	NoIndex          = furrowv1.Reason_REASON_NOINDEX
	Redirected       = furrowv1.Reason_REASON_REDIRECTED
	Download         = furrowv1.Reason_REASON_DOWNLOAD
	Retired          = furrowv1.Reason_REASON_RETIRED
	Expired          = furrowv1.Reason_REASON_EXPIRED
	NeedsJavaScript  = furrowv1.Reason_REASON_NEEDS_JAVASCRIPT
	Pending          = furrowv1.Reason_REASON_PENDING
	LaterPage        = furrowv1.Reason_REASON_LATER_PAGE
	NoText           = furrowv1.Reason_REASON_NO_TEXT
	UnlikePosts      = furrowv1.Reason_REASON_UNLIKE_POSTS
	RobotsDisallowed = furrowv1.Reason_REASON_ROBOTS_DISALLOWED
	OutOfScope       = furrowv1.Reason_REASON_OUT_OF_SCOPE
	TooDeep          = furrowv1.Reason_REASON_TOO_DEEP
	Excluded         = furrowv1.Reason_REASON_EXCLUDED
	Blocked          = furrowv1.Reason_REASON_BLOCKED
	NoFollow         = furrowv1.Reason_REASON_NOFOLLOW
	Trap             = furrowv1.Reason_REASON_TRAP
	URLTooLong       = furrowv1.Reason_REASON_URL_TOO_LONG
	SiteBudget       = furrowv1.Reason_REASON_SITE_BUDGET
	PrivateAddress   = furrowv1.Reason_REASON_PRIVATE_ADDRESS
	OutOfFocus       = furrowv1.Reason_REASON_OUT_OF_FOCUS
	Unpromising      = furrowv1.Reason_REASON_UNPROMISING
	HTTPError        = furrowv1.Reason_REASON_HTTP_ERROR
	ServerError      = furrowv1.Reason_REASON_SERVER_ERROR
	NetworkError     = furrowv1.Reason_REASON_NETWORK_ERROR
	Timeout          = furrowv1.Reason_REASON_TIMEOUT
	HostDown         = furrowv1.Reason_REASON_HOST_DOWN
	TooLarge         = furrowv1.Reason_REASON_TOO_LARGE
	BadRedirect      = furrowv1.Reason_REASON_BAD_REDIRECT
	Unreadable       = furrowv1.Reason_REASON_UNREADABLE
	PluginFailed     = furrowv1.Reason_REASON_PLUGIN_FAILED
	RenderFailed     = furrowv1.Reason_REASON_RENDER_FAILED
	WorkerLost       = furrowv1.Reason_REASON_WORKER_LOST
	BotChallenge     = furrowv1.Reason_REASON_BOT_CHALLENGE
)
