package observe

import (
	"net/url"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

var (
	scheme = lazyregexp.New(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	// remote is the host:path of scp, rsync and git.
	remote = lazyregexp.New(`^((?:[^/@]+@)?[^/:@]+):(.*)$`)
)

// address adds the effect e on an address. Credentials, query and fragment
// are left out, since a resource goes on record.
func (r *reader) address(by caller, e record.Effect, text string) {
	if end := strings.IndexAny(text, "?#"); end >= 0 && !strings.Contains(text[:end], gap) {
		text = text[:end]
	}
	prefix := scheme().FindString(text)
	authority, rest, hasPath := strings.Cut(text[len(prefix):], "/")
	parsed, err := url.Parse("//" + authority[strings.LastIndex(authority, "@")+1:])
	if err != nil || !isKnown(authority) || parsed.Hostname() == "" || strings.ContainsAny(parsed.Host, "{}") {
		e.Unreadable |= record.FieldResource | record.FieldHost
		r.add(by, e)
		return
	}
	e.Host = strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	e.Resource = strings.ToLower(prefix + parsed.Host)
	if hasPath {
		e.Resource += "/" + rest
	}
	if !isKnown(rest) || len(e.Resource) > maxPath || strings.ContainsAny(rest, "\n\x00") {
		e.Resource = ""
		e.Unreadable |= record.FieldResource
	}
	r.add(by, e)
}

// url adds the effect of fetching text, which may lack its scheme or name a file.
func (r *reader) url(by caller, e record.Effect, text string) {
	switch {
	case isFileURL(text):
		e.Kind = record.Read
		r.fileURL(by, e, text)
		return
	case !scheme().MatchString(text):
		text = "http://" + text
	}
	e.Kind = record.Network
	r.address(by, e, text)
}

func isFileURL(text string) bool { return strings.EqualFold(scheme().FindString(text), "file://") }

// fileURL decodes the path as its reader will, so that %2Eenv is .env.
func (r *reader) fileURL(by caller, e record.Effect, text string) {
	name := hole
	if parsed, err := url.Parse(text); err == nil && parsed.Path != "" {
		name = parsed.Path
	}
	r.file(by, e, word{text: name}, []string{hole})
}

// remoteAddress gives the address that a URL or a host:path names.
func remoteAddress(text string) (string, bool) {
	if scheme().MatchString(text) {
		return text, true
	}
	if m := remote().FindStringSubmatch(text); m != nil {
		return "ssh://" + m[1] + "/" + strings.TrimPrefix(m[2], "/"), true
	}
	return "", false
}
