package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	cryptorand "crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"
)

// needsProgram returns the path of the first of these that is installed. Without one the test is skipped, but fails in CI.
func needsProgram(t testing.TB, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	lacks(t, names[0])
	return ""
}

func lacks(t testing.TB, what string) {
	if os.Getenv("CI") == "true" {
		t.Fatal(what, " is not installed")
	}
	t.Skip(what, " is not installed")
}

func needsChromium(t testing.TB) string {
	return needsProgram(t, "chromium", "chromium-browser", "google-chrome")
}

// transcript is output that can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (b *transcript) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.text = append(b.text, p...)
	return len(p), nil
}

func (b *transcript) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.text)
}

// launch starts a program that runs until it is stopped, or until the test ends.
func launch(t testing.TB, env []string, path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.TempDir(), append(os.Environ(), env...), &transcript{}, &transcript{}
	check(t, cmd.Start())
	t.Cleanup(func() { halt(cmd, syscall.SIGTERM) })
	return cmd
}

func halt(cmd *exec.Cmd, signal syscall.Signal) result {
	_ = cmd.Process.Signal(signal)
	return finish(cmd)
}

// logs waits until a program has logged a pattern, and returns its last group.
func logs(t testing.TB, cmd *exec.Cmd, pattern string) string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if match := wanted.FindStringSubmatch(fmt.Sprint(cmd.Stderr)); match != nil {
			return match[len(match)-1]
		}
	}
	t.Fatalf("%s is missing from the log: %s", pattern, cmd.Stderr)
	return ""
}

// succeeds runs any program in a folder, and returns its output.
func succeeds(t testing.TB, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &transcript{}, &transcript{}
	r := finish(cmd)
	if r.code != 0 {
		t.Fatalf("%s %v: exit %d: %s%s", program, args, r.code, r.stdout, r.stderr)
	}
	return r.stdout
}

// certificate makes one for loopback that signs itself, and returns its file and that of its key.
func certificate(t testing.TB) (cert, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), cryptorand.Reader)
	check(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
		DNSNames: []string{"farm.test"},
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	signed, err := x509.CreateCertificate(cryptorand.Reader, template, template, private.Public(), private)
	check(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	save := func(kind string, der []byte) string {
		return writeFile(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	return save("CERTIFICATE", signed), save("PRIVATE KEY", secret)
}
