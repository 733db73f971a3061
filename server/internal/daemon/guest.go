package daemon

import (
	"context"
	"fmt"
	"log/slog"
)

// guest is a command that finds its database held by another coordinator.
type guest struct {
	config Config
	use    Use
	log    *slog.Logger
	warned bool

	// address is set once the command can use the holder. stay is set too if that is a private coordinator,
	// which it keeps from stopping while the command runs.
	address string
	stay    func(until context.Context)
	refusal error
}

// waitsFor reports whether the command should keep waiting for the lock's holder.
// It is false once the command has an address to use, or has been refused.
func (g *guest) waitsFor(holder lockHolder, overdue bool) bool {
	conflict := g.conflictWith(holder)
	switch {
	case holder.Address == "": // it is starting or stopping
	case conflict == nil && (holder.Control == "" || g.use == Streaming):
		g.address = holder.Address
	case conflict == nil:
		g.stay = join(holder, g.use)
		if g.stay != nil {
			g.address = holder.Address
		}
	case !holder.Private:
		g.refusal = conflict
	case (holder.Control == "" || askToYield(holder)) && overdue: // a crawl may never end
		g.refusal = conflict
	}
	waits := g.address == "" && g.refusal == nil
	if waits && overdue && !g.warned {
		g.warned = true
		g.log.Warn("waiting for another command to finish with the database", "db", g.config.DB)
	}
	return waits
}

// conflictWith says why the command cannot use a coordinator. A crawl accepts the settings of a furrowd,
// but must not get another command's proxy or retention by accident.
func (g *guest) conflictWith(holder lockHolder) error {
	if holder.Private && g.use == Crawling && holder.CrawlSettings != g.config.crawlDigest() {
		return fmt.Errorf("%s is in use by another furrow command (process %d) with other proxy, plugin or "+
			"retention settings: give both the same, wait for it, or give --db another path", g.config.DB, holder.PID)
	}
	return g.config.agreesWith(holder)
}
