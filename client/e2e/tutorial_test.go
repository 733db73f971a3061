package e2e

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// asOnATerminal makes furrow print what a reader of the tutorial sees.
const asOnATerminal = `furrow() { if [ "$1" = export ]; then command furrow "$@"; else command furrow --format text "$@"; fi; }
`

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().String()
}

// startShell runs a script. If it has not ended with the test, it gets Ctrl-C.
func startShell(t *testing.T, folder, script string, output *transcript) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", asOnATerminal+script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, output, output
	cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
			_ = cmd.Wait()
		}
	})
	return cmd
}

// Each sh block must succeed, and each line of a text block must be printed after the last command began.
func TestTutorialDoesWhatItSays(t *testing.T) {
	t.Parallel()
	page := strings.ReplaceAll(readFile(t, "../../docs/tutorial.md"), "localhost:7470", freeAddress(t))
	folder, output, start := t.TempDir(), &transcript{}, 0
	defer func() {
		if t.Failed() {
			t.Log(output)
		}
	}()
	for _, block := range regexp.MustCompile("(?s)```(sh|text)\n(.*?)\n```").FindAllStringSubmatch(page, -1) {
		if block[1] == "sh" {
			start = len(output.String())
			cmd := startShell(t, folder, block[2], output)
			if !strings.HasSuffix(block[2], "# until Ctrl-C") {
				overdue := time.AfterFunc(patience, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
				check(t, cmd.Wait())
				overdue.Stop()
			}
			continue
		}
		for line := range strings.SplitSeq(block[2], "\n") {
			wanted := regexp.MustCompile("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + "$")
			eventually(t, line, func() bool { return wanted.MatchString(output.String()[start:]) })
		}
	}
	contains(t, readFile(t, folder+"/trade.csv"), "Store cattle")
}
