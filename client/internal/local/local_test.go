package local

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/furrow/furrow/client"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// installFurrowd puts a shell script on PATH in furrowd's place, and makes its folder the working one.
func installFurrowd(t *testing.T, script string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "furrowd"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	t.Chdir(folder)
}

// serve answers every call at a socket with UNIMPLEMENTED.
func serve(t *testing.T, socket string) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
}

func call(t *testing.T, options Options) error {
	options.Log = io.Discard
	return With(options, func(c *client.Client) error {
		_, err := c.GetServer(t.Context(), &furrowv1.GetServerRequest{})
		return err
	})
}

func TestProxiesGoByTheEnvironmentAndFurrowdEndsWithTheCommand(t *testing.T) {
	installFurrowd(t, `echo unix:live; read _; echo "$* | $FURROW_PROXIES" > ended`)
	serve(t, "live")
	err := call(t, Options{DB: "a.db", Use: Crawling, Proxies: []string{"me:hush@p.test"}, Flags: []string{"--warc=w"}})
	got, _ := os.ReadFile("ended")
	const want = "--private=crawl --db=a.db --warc=w | me:hush@p.test\n"
	if status.Code(err) != codes.Unimplemented || string(got) != want {
		t.Errorf("furrowd got %q, and the call %v", got, err)
	}
}

func TestACoordinatorThatHasGoneIsReplaced(t *testing.T) {
	installFurrowd(t, `if [ -e started ]; then echo unix:live; else : > started; echo unix:gone; fi`)
	serve(t, "live")
	if err := call(t, Options{}); status.Code(err) != codes.Unimplemented {
		t.Errorf("got %v", err)
	}
}

func TestWhyThereIsNoCoordinatorIsTheCommandsError(t *testing.T) {
	for script, want := range map[string]string{
		`echo "error: the disk is full"`: "the disk is full",
		`exit 1`:                         "furrowd ended before it was ready",
		`if [ -e started ]; then echo "error: it is in use"; else : > started; echo unix:gone; fi`: "it is in use",
	} {
		installFurrowd(t, script)
		if err := call(t, Options{}); err == nil || err.Error() != want {
			t.Errorf("%s: got %v", script, err)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if err := call(t, Options{}); err == nil || !strings.Contains(err.Error(), "neither beside furrow nor on PATH") {
		t.Errorf("without furrowd: got %v", err)
	}
}

func TestRunKeepsDataMessagesAndTheErrorApart(t *testing.T) {
	installFurrowd(t, `echo data; echo "checked $1" >&2; echo "furrowd: it is damaged" >&2; exit 1`)
	var data strings.Builder
	said, err := RunTo(t.Context(), &data, "a.db")
	if data.String() != "data\n" || said != "checked a.db" || err == nil || err.Error() != "it is damaged" {
		t.Errorf("got %q, %q and %v", data.String(), said, err)
	}
}
