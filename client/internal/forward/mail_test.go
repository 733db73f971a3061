package forward

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	addresses = "from=furrow@farm.test&to=ann+news@farm.test,bo@farm.test"
	login     = "desk@farm.test:hunter2@"
)

// mailServer is aiosmtpd, whose mails Python's own parser reads.
type mailServer struct {
	address, ca string
	said        *json.Decoder
}

type received struct {
	Recipients     []string
	Headers, Parts map[string]string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func startMailServer(t *testing.T, mode string) *mailServer {
	if testing.Short() {
		t.Skip("it starts Python")
	}
	pythons := []string{"/usr/bin/python3", "python3"}
	i := slices.IndexFunc(pythons, func(python string) bool {
		return exec.CommandContext(t.Context(), python, "-c", "import aiosmtpd").Run() == nil
	})
	if i < 0 && os.Getenv("CI") == "true" {
		t.Fatal("aiosmtpd is not installed")
	} else if i < 0 {
		t.Skip("aiosmtpd is not installed")
	}
	s := &mailServer{ca: loopbackCertificate(t)}
	server := exec.CommandContext(t.Context(), pythons[i], "testdata/mail_server.py", mode, s.ca)
	out := must(server.StdoutPipe())
	must(0, out.(*os.File).SetReadDeadline(time.Now().Add(2*time.Minute)))
	must(0, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	var port int
	s.said = json.NewDecoder(out)
	must(0, s.said.Decode(&port))
	s.address = fmt.Sprint("127.0.0.1:", port)
	return s
}

// loopbackCertificate saves that of httptest, with its key.
func loopbackCertificate(t *testing.T) string {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key := must(x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey))
	path := filepath.Join(t.TempDir(), "server.pem")
	must(0, os.WriteFile(path, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})), 0o600))
	return path
}

func (s *mailServer) next() (mail received) {
	must(0, s.said.Decode(&mail))
	return mail
}

func (s *mailServer) plainURL() string {
	return "smtp://" + s.address + "?tls=false&" + addresses
}

func headlined(headline string) *event {
	return &event{Kind: furrowv1.EventKind_EVENT_KIND_NEW, Revision: 1, Article: &furrowv1.Article{
		Uid: "a-1", Url: "https://farm.test/1", Site: "farm.test", Headline: headline, Summary: headline,
		PublishedAt: timestamppb.New(time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)), MatchedSentences: []string{"Rye fell."},
	}}
}

func forwardOne(t *testing.T, to string, e *event) error {
	f := must(New(Output{To: to}, t.Logf))
	if err := f.retry(t.Context(), f.to.connect); err != nil {
		return err
	}
	return f.handle(t.Context(), []*event{e})
}

func TestMailGoesOverTLSWithALoginAndHasBothParts(t *testing.T) {
	for scheme, mode := range map[string]string{"smtp://": "starttls", "smtps://": "smtps"} {
		s := startMailServer(t, mode)
		to := scheme + login + s.address + "?" + addresses
		must(0, forwardOne(t, to+"&ca="+s.ca, headlined("Barn fire")))
		mail := s.next()
		got := fmt.Sprint(mail.Recipients, " ", mail.Headers["Subject"], " ", mail.Headers["Message-ID"])
		if want := "[ann+news@farm.test bo@farm.test] Barn fire <evt_a-1_1_new@farm.test>"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for _, kind := range []string{"text/plain", "text/html"} {
			for _, want := range []string{"https://farm.test/1", "farm.test · 1 Mar 2026", "Rye fell."} {
				if !strings.Contains(mail.Parts[kind], want) {
					t.Errorf("%s lacks %q: %s", kind, want, mail.Parts[kind])
				}
			}
		}
		wantSetUpFault(t, to, "ca=FILE")
		wantSetUpFault(t, strings.Replace(to, "hunter2", "hunter22", 1)+"&ca="+s.ca, "the password")
		wantSetUpFault(t, scheme+s.address+"?"+addresses+"&ca="+s.ca, "needs a login")
	}
}

func wantSetUpFault(t *testing.T, to, want string) {
	t.Helper()
	err := forwardOne(t, to, headlined("Barn fire"))
	if !errors.Is(err, errSetUp) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%s: got %v, want %q", to, err, want)
	}
}

func TestMailIsRetriedRefusedOrStoppedAsTheServerSays(t *testing.T) {
	s := startMailServer(t, "plain")
	wantSetUpFault(t, "smtp://"+s.address+"?"+addresses, "tls=false")
	wantSetUpFault(t, "smtps://"+s.address+"?"+addresses, "begins with TLS")
	wantSetUpFault(t, s.plainURL()+"&to=nobody@farm.test", "no such user")
	if err := forwardOne(t, s.plainURL(), headlined("spam")); !errors.Is(err, errRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
	for _, subject := range []string{"greylisted", "last"} {
		must(0, forwardOne(t, s.plainURL(), headlined(subject)))
		if got := s.next().Headers["Subject"]; got != subject {
			t.Errorf("got %q, want %q", got, subject)
		}
	}
}

func TestTextFromTheWebStaysTextInAMail(t *testing.T) {
	s := startMailServer(t, "plain")
	for _, headline := range []string{
		"Fire\r\nBcc: eve@else.test\r\n\r\n.\r\nQUIT", "=?utf-8?q?Your_bank?= writes", "<img src=x> & <b>co</b>",
		"Пожар на ферме: " + strings.Repeat("пшеница ", 20), strings.Repeat("x", 190),
	} {
		must(0, forwardOne(t, s.plainURL(), headlined(headline)))
		mail, want := s.next(), strings.Join(strings.Fields(headline), " ")
		if strings.TrimSpace(mail.Headers["Subject"]) != want || mail.Headers["Bcc"] != "" || len(mail.Recipients) != 2 ||
			!strings.Contains(mail.Parts["text/plain"], want) || strings.Contains(mail.Parts["text/html"], "<img") {
			t.Errorf("%q became %+v", headline, mail)
		}
	}
}

func TestMailedBriefingIsNamedAfterItsFirstStory(t *testing.T) {
	s := startMailServer(t, "plain")
	to := must(New(Output{To: s.plainURL(), Digest: "07:00"}, t.Logf)).to.(briefer)
	must(0, to.sendBriefing(t.Context(), briefing{Digest: digestOf(3), id: "dig_1", title: "morning, 1 Mar"}))
	mail := s.next()
	if mail.Headers["Subject"] != "morning, 1 Mar: Story 1" ||
		!strings.Contains(mail.Parts["text/plain"], "https://farm.test/3") ||
		!strings.Contains(mail.Parts["text/html"], `href="https://farm.test/3"`) {
		t.Errorf("got %+v", mail)
	}
}
