package crawl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/furrow/furrow/server/internal/store"
)

// The ways in which a sound request can be out of place.
var (
	ErrState      = errors.New("cannot be")
	ErrOtherTopic = errors.New("exists with another topic")
	ErrNameInUse  = errors.New("exists already: choose another name")
	ErrClosing    = errors.New("the coordinator is shutting down")
)

func stateError(record *store.Crawl, verb string) error {
	state := strings.ToLower(strings.TrimPrefix(record.State.String(), "CRAWL_STATE_"))
	return fmt.Errorf("crawl %q is %s and %w %s", record.Name, state, ErrState, verb)
}
