// Package inbox is the page on which people answer reviews, read the journal and
// see what the rules have done. It is plain HTML, and loads nothing from any other
// address. docs/reviewing.md is its manual.
package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
)

// A Zone is an engine whose reviews and records the page shows.
type Zone struct {
	// Name tells it from the others.
	Name   string
	Engine *ladder.Engine
}

// A Config says what the page shows, and to whom. Its functions are called for
// each request, and concurrently.
type Config struct {
	// Zones may return an error beside the zones that it did find. Both are shown.
	Zones func(context.Context) ([]Zone, error)
	// URL is where browsers reach the page. Requests must have its path. They are
	// refused if their Host is not its host, localhost or an IP address.
	URL string

	// Reviewer returns the person whose token this is, for signing in.
	Reviewer func(token string) (ladder.Principal, bool)
	// SessionKey is a secret that keeps people signed in across restarts and
	// replicas. The default is a new one.
	SessionKey []byte
	// Visitor takes the place of Reviewer where the host already knows who has
	// sent a request. The page then has no sign-in of its own.
	Visitor func(*http.Request) (ladder.Principal, bool)

	// Log gets the causes of failures. The default is slog's.
	Log *slog.Logger
}

const (
	// workTime bounds the work on one request.
	workTime = 10 * time.Second
	maxForm  = 64 << 10

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

type site struct {
	Config
	// root is the URL's path, without a slash at the end.
	root, host string
	sessions   sessions
}

// New returns the page's handler.
func New(c Config) (http.Handler, error) {
	address, err := url.Parse(c.URL)
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "":
		return nil, errors.New("the page's URL must start with https:// or http://")
	case c.Zones == nil || (c.Reviewer == nil) == (c.Visitor == nil):
		return nil, errors.New("the page needs Zones, and either Reviewer or Visitor")
	}
	c.Log = cmp.Or(c.Log, slog.Default())
	s := &site{Config: c, root: strings.TrimSuffix(address.Path, "/"), host: address.Hostname()}
	s.sessions, err = newSessions(c.SessionKey, address)
	if err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*visit) error{
		"GET /{$}":                   (*visit).inbox,
		"GET /reviews/{id}":          (*visit).review,
		"GET /reviews/{id}/json":     (*visit).wholeReview,
		"POST /reviews/{id}":         (*visit).answer,
		"POST /reviews/{id}/retract": (*visit).retract,
		"GET /journal":               (*visit).journal,
		"GET /journal/{id}":          (*visit).entry,
		"GET /rules":                 (*visit).rules,
		"POST /rules/revoke":         (*visit).revoke,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, handle) })
	}
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	if c.Reviewer != nil {
		mux.HandleFunc("POST /sign-in", s.signIn)
		mux.HandleFunc("POST /sign-out", s.signOut)
	}
	return s.guard(http.NewCrossOriginProtection().Handler(http.StripPrefix(s.root, mux))), nil
}

func (s *site) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		// Another site can point a name of its own at this machine, but not an address.
		host := (&url.URL{Host: r.Host}).Hostname()
		if !strings.EqualFold(host, s.host) && !strings.EqualFold(host, "localhost") && net.ParseIP(host) == nil {
			http.Error(w, "The page is not served under this host name. If it should be, give that name in its URL setting (-url).", http.StatusMisdirectedRequest)
			return
		}
		if r.URL.Path == s.root {
			http.Redirect(w, r, s.root+"/", http.StatusSeeOther)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		next.ServeHTTP(w, r)
	})
}

// A visit is one request. Templates read its exported fields.
type visit struct {
	site  *site
	w     http.ResponseWriter
	r     *http.Request
	Who   ladder.Principal
	Zones []Zone
	// Notices say what could not be read, so that a short list does not pass for a whole one.
	Notices []string
}

func (s *site) serve(w http.ResponseWriter, r *http.Request, handle func(*visit) error) {
	ctx, cancel := context.WithTimeout(r.Context(), workTime)
	defer cancel()
	v := &visit{site: s, w: w, r: r.WithContext(ctx)}
	who, known := s.identify(r)
	if !known {
		v.askToSignIn("", r.URL.RequestURI())
		return
	}
	zones, err := s.Zones(ctx)
	if err != nil {
		v.Notices = append(v.Notices, err.Error())
	}
	v.Who, v.Zones = who, zones
	if err := v.r.ParseForm(); err != nil {
		v.fail(problem{http.StatusBadRequest, "The form or the address is malformed, or is larger than 64 KiB."})
	} else if err := handle(v); err != nil {
		v.fail(err)
	}
}

// zone returns the one that the request names, or else the first.
func (v *visit) zone() (Zone, error) {
	name := v.r.Form.Get("zone")
	at := slices.IndexFunc(v.Zones, func(z Zone) bool { return name == "" || z.Name == name })
	switch {
	case len(v.Zones) == 0:
		return Zone{}, problem{http.StatusNotFound, "Nothing has been decided yet."}
	case at < 0:
		return Zone{}, problem{http.StatusNotFound, fmt.Sprintf("There is no zone %.100q.", name)}
	}
	return v.Zones[at], nil
}

// search asks each zone in turn for something that only one of them has.
func search[T any](v *visit, get func(*ladder.Engine) (T, error)) (found T, in Zone, err error) {
	err = ladder.ErrNotFound
	for _, zone := range v.Zones {
		found, failure := get(zone.Engine)
		if failure == nil {
			return found, zone, nil
		}
		if !errors.Is(failure, ladder.ErrNotFound) {
			err = failure
		}
	}
	return found, in, err
}
