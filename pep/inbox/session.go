package inbox

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
)

const sessionLife = 12 * time.Hour

// sessions keeps a reviewer's token in their cookie, encrypted with the time at
// which the session ends. The token is looked up for each request, so a revoked
// one ends its sessions, and the server keeps nothing.
type sessions struct {
	cipher cipher.AEAD
	cookie http.Cookie
}

func newSessions(secret []byte, page *url.URL) (sessions, error) {
	if len(secret) == 0 {
		secret = []byte(rand.Text())
	}
	key := sha256.Sum256(append([]byte("rungs session\x00"), secret...))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return sessions{}, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	// Lax lets a link in a chat open signed in. The ports of a host share their cookies.
	return sessions{sealer, http.Cookie{
		Name: "rungs" + page.Port(), Path: strings.TrimSuffix(page.Path, "/") + "/",
		HttpOnly: true, Secure: page.Scheme == "https", SameSite: http.SameSiteLaxMode,
	}}, err
}

func (s sessions) start(w http.ResponseWriter, token string, now time.Time) {
	plain := append(binary.BigEndian.AppendUint64(nil, uint64(now.Add(sessionLife).Unix())), token...)
	s.cookie.Value = base64.RawURLEncoding.EncodeToString(s.cipher.Seal(nil, nil, plain, nil))
	s.cookie.MaxAge = int(sessionLife.Seconds())
	http.SetCookie(w, &s.cookie)
}

func (s sessions) end(w http.ResponseWriter) {
	s.cookie.MaxAge = -1
	http.SetCookie(w, &s.cookie)
}

func (s sessions) token(r *http.Request) (token string, live bool) {
	cookie, err := r.Cookie(s.cookie.Name)
	if err != nil {
		return "", false
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(cookie.Value)
	plain, err := s.cipher.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", false
	}
	return string(plain[8:]), time.Now().Unix() < int64(binary.BigEndian.Uint64(plain))
}

func (s *site) identify(r *http.Request) (ladder.Principal, bool) {
	if s.Visitor != nil {
		return s.Visitor(r)
	}
	if token, live := s.sessions.token(r); live {
		return s.Reviewer(token)
	}
	return ladder.Principal{}, false
}

func (v *visit) askToSignIn(fault, next string) {
	if v.site.Reviewer == nil {
		v.fail(problem{http.StatusForbidden, "This page is not open to you."})
		return
	}
	v.render(http.StatusUnauthorized, "sign-in", "Sign in", struct{ Fault, Next string }{fault, next})
}

func (s *site) signIn(w http.ResponseWriter, r *http.Request) {
	v, token, next := &visit{site: s, w: w, r: r}, strings.TrimSpace(r.PostFormValue("token")), r.PostFormValue("next")
	if _, known := s.Reviewer(token); !known || token == "" {
		v.askToSignIn("That is not a reviewer's token.", next)
		return
	}
	s.sessions.start(w, token, time.Now())
	// Only to a page of ours, whatever the form says.
	if ours, _ := regexp.MatchString(`^/(reviews/[\w-]+|journal(/[\w-]+)?|rules)(\?[!-~]*)?$`, next); !ours {
		next = "/"
	}
	v.redirect(next)
}

func (s *site) signOut(w http.ResponseWriter, r *http.Request) {
	s.sessions.end(w)
	(&visit{site: s, w: w, r: r}).redirect("/")
}
