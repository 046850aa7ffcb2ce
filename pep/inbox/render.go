package inbox

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

//go:embed templates static
var files embed.FS

// templates are parsed at the first request, since the hook shares this program
// and must start quickly.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"line": line, "lines": lines, "join": strings.Join, "ago": ago, "at": at, "number": number, "plural": plural,
	}).ParseFS(files, "templates/*.html"))
})

// A view is what a template is given.
type view struct {
	*visit
	Name, Title string
	Page        any
}

// Link returns the address of a page, with parameters as names and values. It
// leaves out those that are empty.
func (v *visit) Link(path string, parameters ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(parameters); i += 2 {
		if parameters[i+1] != "" {
			query.Set(parameters[i], parameters[i+1])
		}
	}
	return (&url.URL{Path: v.site.root + path, RawQuery: query.Encode()}).String()
}

// Given returns a field of the form or the address.
func (v *visit) Given(name string) string { return v.r.Form.Get(name) }

// SignsOut reports whether the page has sessions of its own.
func (v *visit) SignsOut() bool { return v.site.Reviewer != nil }

func (v *visit) render(status int, name, title string, page any) {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name+".html", view{v, name, title, page}); err != nil {
		v.site.Log.Error("cannot draw the page", "page", name, "error", err)
		http.Error(v.w, "The page could not be drawn. The log has the cause.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w) // it fails only if the browser has gone
}

func (v *visit) redirect(path string) {
	http.Redirect(v.w, v.r, v.site.root+path, http.StatusSeeOther)
}

// A problem is an error in words for the visitor.
type problem struct {
	status int
	text   string
}

func (p problem) Error() string { return p.text }

func (v *visit) explain(err error) problem {
	if own, isOwn := errors.AsType[problem](err); isOwn {
		return own
	}
	switch {
	case errors.Is(err, ladder.ErrReviewClosed):
		return problem{http.StatusConflict, "Your answer was not recorded, because the review had already closed."}
	case errors.Is(err, ladder.ErrOwnAction):
		return problem{http.StatusForbidden, "You cannot answer for an action that is your own, or that was taken for you."}
	case errors.Is(err, ladder.ErrRole):
		return problem{http.StatusForbidden, "You do not have a role that this review needs."}
	case errors.Is(err, ladder.ErrNotFound):
		return problem{http.StatusNotFound, "This is not in the store, or is no longer in force."}
	case errors.Is(err, ladder.ErrInvalid), errors.Is(err, store.ErrCursor):
		return problem{http.StatusBadRequest, "The request was turned down: " + err.Error() + "."}
	case errors.Is(err, ladder.ErrDigestKey):
		return problem{http.StatusServiceUnavailable, "The store was written with another digest key. Start the page with that key."}
	case errors.Is(v.r.Context().Err(), context.DeadlineExceeded):
		return problem{http.StatusServiceUnavailable, "The store took more than 10 seconds. If you were searching, choose a shorter period."}
	case v.r.Context().Err() == nil:
		v.site.Log.Error("the page cannot use the store", "error", err)
	}
	return problem{http.StatusServiceUnavailable, "The store failed. The log has the cause."}
}

func (v *visit) fail(err error) {
	p := v.explain(err)
	v.render(p.status, "problem", http.StatusText(p.status), p.text)
}
