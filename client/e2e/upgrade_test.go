package e2e

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// killDuringUpgrade starts furrowd, and kills it a while after it has announced its nth step of an upgrade.
// It reports false if there is no such step.
func killDuringUpgrade(t *testing.T, db string, step int, delay time.Duration) bool {
	cmd := command(t, "furrowd", "--db", db, "--listen", "127.0.0.1:0")
	cmd.Stderr = nil
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	defer halt(cmd, syscall.SIGKILL)
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.Contains(lines.Text(), "listening"); {
		if strings.Contains(lines.Text(), "upgrading the database") {
			step--
		}
		if step == 0 {
			time.Sleep(delay) // any moment must do, so this only spreads them
			return true
		}
	}
	return false
}

func TestKilledUpgradeIsCompletedByTheNextStart(t *testing.T) {
	w, cutShort := serve(t, nil), 0
	for _, delay := range []time.Duration{0, time.Millisecond, 4 * time.Millisecond} {
		for step := 1; ; step++ {
			db := copyOfReleasedDatabase(t, "0.1")
			if !killDuringUpgrade(t, db, step, delay) {
				break
			}
			t.Run(fmt.Sprint(delay, " into step ", step), func(t *testing.T) {
				d := startDaemon(t, w, "--db", db)
				if strings.Contains(fmt.Sprint(d.process.Stderr), "upgrading the database") {
					cutShort++
				}
				replay(t, "0.1", "database.txt", "--server", d.address)
				// A restore checks the whole file, the search index included.
				backup := filepath.Join(t.TempDir(), "backup.db")
				furrow(t, "backup", "-o", backup, "--server", d.address)
				furrow(t, "restore", backup, "--db", "restored.db")
			})
		}
	}
	t.Log(cutShort, "upgrades were cut short")
	if cutShort == 0 {
		t.Error("no kill came before the end of its upgrade")
	}
}
