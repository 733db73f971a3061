package ui

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/furrow/furrow/server/internal/api"
)

const sessionLength = 7 * 24 * time.Hour

// Sessions recognises signed-in browsers. A session's cookie holds its end and a signature made with the token.
// So it outlives a restart, ends when the token is withdrawn, and gives away no token to the other servers of
// the host, to which a browser sends it too.
type Sessions struct {
	Tokens api.Tokens
}

// Authorization is the header that a request's session stands for, or "".
func (s Sessions) Authorization(r *http.Request) string {
	session := readCookie(r, "session")
	end, _, _ := strings.Cut(session, ".")
	seconds, err := strconv.ParseInt(end, 10, 64)
	if err != nil || time.Now().Unix() >= seconds {
		return ""
	}
	for _, token := range slices.Concat(s.Tokens.Full, s.Tokens.ReadOnly) {
		if hmac.Equal([]byte(session), []byte(newSession(token, time.Unix(seconds, 0)))) {
			return "Bearer " + token
		}
	}
	return ""
}

func newSession(token string, end time.Time) string {
	seconds := strconv.FormatInt(end.Unix(), 10)
	signature := hmac.New(sha256.New, []byte(token))
	signature.Write([]byte("dashboard session until " + seconds))
	return seconds + "." + hex.EncodeToString(signature.Sum(nil))
}

func askToSignIn(r *request) error {
	if r.scripted() {
		http.Error(r.w, "Sign in first.", http.StatusForbidden)
		return nil
	}
	return r.redirect(link("sign-in", "back", r.here()), "")
}

func showSignIn(r *request) error {
	if r.rights > api.None {
		return r.redirect(r.back("./"), "")
	}
	return r.render(&page{Name: "sign-in", Title: "Sign in", Data: r.back("./")})
}

func signIn(r *request) error {
	token := r.value("token")
	if r.ui.sessions.Tokens.RightsOf("Bearer "+token) == api.None {
		const problem = "Furrow does not know that token. Check that no quotation mark was pasted with it."
		return r.render(&page{
			Name: "sign-in", Title: "Sign in", Data: r.back("./"), Problem: problem, status: http.StatusForbidden,
		})
	}
	r.setCookie("session", newSession(token, time.Now().Add(sessionLength)), sessionLength)
	return r.redirect(r.back("./"), "")
}

func signOut(r *request) error {
	r.deleteCookie("session")
	return r.redirect("sign-in", "You are signed out.")
}
