package main

import (
	"errors"
	"strings"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/page/remote"
	"github.com/furrow/furrow/server/internal/problem"
	"github.com/furrow/furrow/server/internal/store"
)

// explain words an error with the flag that is at fault.
func explain(err error) string {
	p := problem.Of(err)
	switch {
	case errors.Is(err, store.ErrNoBackup):
		return p.GetMessage() + ": name a file that `furrow backup` wrote, decompressed if you compressed it"
	case errors.Is(err, store.ErrForeign):
		return p.GetMessage() + ": give --db another path"
	case errors.Is(err, remote.ErrUnreachable):
		return p.GetMessage() + ": check --nats and its credentials, and that nats-server is running"
	case errors.Is(err, remote.ErrNameTaken):
		return p.GetMessage() + ": give --nats-name another name"
	case p.GetCause() == furrowv1.Cause_CAUSE_NO_BROWSER:
		return p.GetMessage() + "; if it is installed, give its path as --browser"
	case p.GetField() != "":
		return "--" + strings.ReplaceAll(p.GetField(), "_", "-") + ": " + p.GetMessage()
	default:
		return p.GetMessage()
	}
}
