package forward

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/furrow/furrow/client/internal/output"
	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

const (
	maxSubject = 200
	// runesPerWord keeps an encoded word of a header within its 75 bytes.
	runesPerWord = 11
)

// alertHTML keeps its styles inline and loads nothing, as mail programs require.
const alertHTML = `<!doctype html>
<html><body style="font:16px/1.5 Helvetica,Arial,sans-serif"><div style="max-width:640px">
<h1 dir="auto" style="margin:0;font-size:20px">{{.Change}}<a href="{{.URL}}">{{.Headline}}</a></h1>
<p style="margin:0;color:#595959;font-size:14px">{{.Byline}}</p>
{{with .Summary}}<p dir="auto">{{.}}</p>{{end}}
{{with .Sentence}}<blockquote dir="auto" style="margin:0;padding-left:12px;border-left:3px solid #cccccc">
{{- .}}</blockquote>{{end}}
</div></body></html>
`

func (m *mailer) alertMail(e *event) (*mail.Msg, error) {
	a := m.alerts.of(e)
	text := fmt.Sprintf("%s%s\n%s\n%s\n", a.Change, a.Headline, a.Byline, a.URL)
	if a.Summary != "" {
		text += "\n" + a.Summary + "\n"
	}
	if a.Sentence != "" {
		text += "\n> " + a.Sentence + "\n"
	}
	page, err := template.New("alert").Parse(alertHTML)
	if err != nil {
		return nil, fmt.Errorf("read the mail's template: %w", err)
	}
	var html strings.Builder
	err = page.Execute(&html, a)
	return m.compose(idOf(e), a.Change+a.Headline, text, html.String()), err
}

func (m *mailer) briefingMail(b briefing) (*mail.Msg, error) {
	var text, html strings.Builder
	err := cmp.Or(output.WriteDigestMarkdown(&text, b.Digest), output.WriteDigestHTML(&html, b.Digest))
	lead := storiesOf(b.Digest)[0].GetArticle()
	subject := b.title + ": " + cmp.Or(lead.GetHeadline(), lead.GetUrl())
	return m.compose(b.id, subject, text.String(), html.String()), err
}

// compose gives a mail the same Message-ID whenever it is sent, by which a mailbox can drop a repeat.
func (m *mailer) compose(id, subject, text, html string) *mail.Msg {
	message := mail.NewMsg()
	message.FromMailAddress(m.from)
	message.ToMailAddress(m.to...)
	message.Subject(literalHeader(line(subject, maxSubject)))
	message.SetMessageIDWithValue(id + m.from.Address[strings.LastIndex(m.from.Address, "@"):])
	message.SetUserAgent("Furrow/" + furrowv1.Release)
	message.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office reply is wanted
	message.SetBodyString(mail.TypeTextPlain, text)
	message.AddAlternativeString(mail.TypeTextHTML, html)
	return message
}

// literalHeader encodes a text that looks encoded, which the library would pass on for mail programs to decode.
func literalHeader(text string) string {
	if !strings.Contains(text, "=?") {
		return text
	}
	var words []string
	for runes := range slices.Chunk([]rune(text), runesPerWord) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(runes)))+"?=")
	}
	return strings.Join(words, " ")
}
