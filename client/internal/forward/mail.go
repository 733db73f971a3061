package forward

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const mailExample = "smtp://USER@HOST:587?from=furrow@example.com&to=you@example.com"

// mailer sends each message over a connection of its own, since servers close those that are idle.
type mailer struct {
	host    string
	options []mail.Option
	// implicitTLS is nil unless the connection begins with TLS, as that of smtps:// does.
	implicitTLS *tls.Config
	from        *netmail.Address
	to          []*netmail.Address
	alerts      *alerts
}

func isMail(to *url.URL) bool {
	return to.Scheme == "smtp" || to.Scheme == "smtps"
}

func newMailer(to target, alerts *alerts) (*mailer, error) {
	to.RawQuery = strings.ReplaceAll(to.RawQuery, "+", "%2B") // as in you+news@example.com
	query, err := to.options("from", "to")
	if err != nil {
		return nil, err
	}
	m := &mailer{host: to.Hostname(), alerts: alerts}
	m.from, err = netmail.ParseAddress(query.Get("from"))
	if err != nil {
		return nil, fmt.Errorf("--to: from: expected the sender's address, as in '%s'", mailExample)
	}
	m.to, err = netmail.ParseAddressList(strings.Join(query["to"], ","))
	if err != nil || len(m.to) == 0 {
		return nil, fmt.Errorf("--to: to: expected addresses with commas between them, as in '%s'", mailExample)
	}
	return m, cmp.Or(m.setConnection(to, query), m.setLogin(to.User))
}

func (m *mailer) setConnection(to target, query url.Values) error {
	encrypted, err := strconv.ParseBool(cmp.Or(query.Get("tls"), "true"))
	if err != nil {
		return errTLSOption
	}
	config, err := tlsConfig(query)
	if err != nil {
		return err
	}
	config.ServerName = m.host
	port, policy := "587", mail.TLSMandatory
	switch {
	case to.Scheme == "smtps" && !encrypted:
		return errors.New("--to: smtps:// always uses TLS: write smtp:// with tls=false")
	case to.Scheme == "smtps":
		port, policy, m.implicitTLS = "465", mail.TLSOpportunistic, config
	case !encrypted:
		port, policy = "25", mail.NoTLS
	}
	number, err := strconv.ParseUint(cmp.Or(to.Port(), port), 10, 16)
	if err != nil || number == 0 || m.host == "" {
		return fmt.Errorf("--to: expected a host and a port up to 65535, as in '%s'", mailExample)
	}
	m.options = append(m.options, mail.WithPort(int(number)), mail.WithTLSPolicy(policy), mail.WithTLSConfig(config),
		mail.WithTimeout(attemptTimeout))
	return nil
}

func (m *mailer) setLogin(user *url.Userinfo) error {
	if user == nil {
		return nil
	}
	password, _ := user.Password()
	if user.Username() == "" || password == "" {
		return errors.New("--to: a login needs a user in the URL, and a password there or in FURROW_FORWARD_PASSWORD")
	}
	// These two are what every provider takes. The library sends neither unencrypted to another machine.
	m.options = append(m.options, mail.WithUsername(user.Username()), mail.WithPassword(password),
		mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	return nil
}

// connect tries the login, so that a wrong one shows now and not when the first mail is due.
func (m *mailer) connect(ctx context.Context) error {
	return m.deliver(ctx)
}

func (m *mailer) close() {}

func (m *mailer) send(ctx context.Context, e *event) error {
	message, err := m.alertMail(e)
	if err != nil {
		return refused(err)
	}
	return m.deliver(ctx, message)
}

func (m *mailer) split(digest *furrowv1.Digest) []*furrowv1.Digest {
	return splitDigest(digest, storiesPerMessage, oneEach)
}

func (m *mailer) sendBriefing(ctx context.Context, b briefing) error {
	message, err := m.briefingMail(b)
	if err != nil {
		return refused(err)
	}
	return m.deliver(ctx, message)
}

func (m *mailer) deliver(ctx context.Context, messages ...*mail.Msg) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	// The library heeds a context only while it dials, so the connection is closed under it when ctx ends.
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if m.implicitTLS != nil {
			return tls.Client(conn, m.implicitTLS), nil
		}
		return conn, nil
	}
	client, err := mail.NewClient(m.host, append(m.options, mail.WithDialContextFunc(dial))...)
	if err != nil {
		return badSetUp(err, "check the URL in --to")
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return judgeGreeting(err)
	}
	defer func() { _ = client.CloseWithSMTPClient(session) }()
	for _, message := range messages {
		// A fault after the server has taken the mail must not have it sent again.
		if err := client.SendWithSMTPClient(session, message); err != nil && !message.IsDelivered() {
			return judgeMail(err)
		}
	}
	return nil
}

// judgeGreeting is for a failure up to the login. Only the network's faults and a 4xx reply pass by themselves.
func judgeGreeting(err error) error {
	reply, isReply := errors.AsType[*textproto.Error](err)
	_, isNetwork := errors.AsType[net.Error](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isNetwork, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), isReply && reply.Code/100 == 4:
		return err
	case isUntrusted:
		return badSetUp(err, "to trust its authority, add ca=FILE to the URL")
	case isReply:
		return badSetUp(err, "check the user and the password")
	default:
		return badSetUp(err, "smtp:// needs STARTTLS unless it has tls=false, smtps:// is for a port that begins "+
			"with TLS, and a login needs one of the two")
	}
}

// judgeMail tells a server that is busy from one that refuses this mail, and from one that would refuse them all.
func judgeMail(err error) error {
	failure, _ := errors.AsType[*mail.SendError](err)
	switch {
	case failure.ErrorCode()/100 != 5:
		return err
	case failure.Reason == mail.ErrSMTPDataClose:
		return refused(err)
	default:
		return badSetUp(err, "check from and to in the URL, and whether the server needs a login")
	}
}
