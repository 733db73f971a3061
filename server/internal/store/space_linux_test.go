package store

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/furrow/furrow/plugins/sdk/query"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/web/dedup"
	"github.com/furrow/furrow/server/internal/web/newsgen"
)

const smallDiskBytes = 8 << 20

// onSmallDisk runs the calling test again in namespaces of its own, where it may mount a disk in memory.
func onSmallDisk(t *testing.T, test func(folder string)) {
	if folder := os.Getenv("SMALL_DISK"); folder != "" {
		if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, fmt.Sprint("size=", smallDiskBytes)); err != nil {
			t.Skip("cannot mount a disk: ", err)
		}
		test(folder)
		return
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SMALL_DISK="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	said, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || strings.Contains(string(said), "--- SKIP") {
		t.Skipf("this system gives tests no namespaces: %v %s", err, said)
	}
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
}

func freeBytes(folder string) int64 {
	var disk syscall.Statfs_t
	must(0, syscall.Statfs(folder, &disk))
	return int64(disk.Bavail) * disk.Bsize
}

// fillUp takes all the free space, as another program would.
func fillUp(t *testing.T, folder string) {
	err := os.WriteFile(filepath.Join(folder, "other"), make([]byte, smallDiskBytes), 0o600)
	if !errors.Is(err, syscall.ENOSPC) || freeBytes(folder) != 0 {
		t.Fatal("the disk did not fill up: ", err)
	}
}

// addNews stores some stories of 400 words in the first crawl.
func addNews(s *Store, news *newsgen.Writer, n int) error {
	return s.Update(func(t *Tx) {
		for range n {
			headline, text := news.Report(news.Event(), 400)
			t.AddArticle(1, &Article{
				Page:  &furrowv1.Page{Headline: headline, Text: text},
				Story: &dedup.Story{}, Verdict: &furrowv1.Verdict{Relevant: true}, SeenAt: time.Now(),
			})
		}
	})
}

func TestDeleteWorksOnAFullDiskAndGivesTheSpaceBack(t *testing.T) {
	for name, fill := range map[string]func(t *testing.T, s *Store, path string) *Store{
		"the crawl filled it": func(t *testing.T, s *Store, _ string) *Store {
			var err error
			for news := newsgen.New(2); err == nil; {
				err = addNews(s, news, 5)
			}
			if !errors.Is(err, ErrFull) {
				t.Fatal(err)
			}
			return s
		},
		"another program filled it": func(t *testing.T, s *Store, path string) *Store {
			fillUp(t, filepath.Dir(path))
			return s
		},
		"it filled up while the database was closed": func(t *testing.T, s *Store, path string) *Store {
			must(0, s.Close())
			fillUp(t, filepath.Dir(path))
			return must(Open(path))
		},
	} {
		t.Run(name, func(t *testing.T) {
			onSmallDisk(t, func(folder string) {
				path := filepath.Join(folder, "x.db")
				s := must(Open(path))
				addArticles(s, "large")
				must(0, addNews(s, newsgen.New(1), 250))
				addArticles(s, "small", "barley")
				must(0, s.BuildIndex(t.Context()))
				s = fill(t, s, path)
				before := freeBytes(folder)

				must(0, s.DeleteCrawl(1))
				freed, left := freeBytes(folder)-before, must(os.Stat(path)).Size()
				if freed < 1<<20 || left > 400<<10 {
					t.Errorf("%d bytes came free, and the database still has %d", freed, left)
				}
				if hits := must(s.Search(must(query.Parse("barley")), nil, 9)); len(hits) != 1 {
					t.Errorf("the other crawl's article is found %d times", len(hits))
				}
				must(0, s.Close())
				must(0, checkIntegrity(path))
			})
		})
	}
}
