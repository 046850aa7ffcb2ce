package observe

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rungs/rungs/record"
)

// maxPath is the longest path that a system opens. Longer text is not a path.
const maxPath = 4096

var (
	// Reading and writing these touches no file.
	device      = regexp.MustCompile(`^/dev/(null|zero|u?random|tty|std(in|out|err)|fd/\d+)$`)
	socket      = regexp.MustCompile(`^/dev/(tcp|udp)/([^/]+)/([^/]+)$`)
	windowsPath = regexp.MustCompile(`^([A-Za-z]:[\\/]|\\\\)`)
	scheme      = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	// remote is the host:path of scp, rsync and git.
	remote    = regexp.MustCompile(`^((?:[^/@]+@)?[^/:@]+):(.*)$`)
	extension = regexp.MustCompile(`[^/]\.[A-Za-z]\w*$`)
	// bareFile is the usual names of files that have no extension.
	bareFile = regexp.MustCompile(`(^|/)([A-Z][A-Za-z]+file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|VERSION|BUILD|gradlew|id_(rsa|dsa|ecdsa|ed25519))$`)
)

// absolute gives name as a clean path from dir, or a hole.
func absolute(dir, name string) string {
	if windowsPath.MatchString(name) {
		return hole
	}
	marked := strings.Contains(name, like) || !path.IsAbs(name) && strings.Contains(dir, like)
	if name = strings.ReplaceAll(name, like, ""); !path.IsAbs(name) {
		name = strings.ReplaceAll(dir, like, "") + "/" + name
	}
	// Check before cleaning, which would let ".." swallow a hole.
	if hasHole(name) || strings.ContainsAny(name, "\n\x00") {
		return hole
	}
	switch name = path.Clean(name); {
	case len(name) > maxPath:
		return hole
	case marked && strings.ContainsAny(name, "*?["):
		return name + like
	}
	return name
}

// looksLikeFile tells a path from other words, such as the branch release/1.x.
func looksLikeFile(text string) bool {
	for _, prefix := range []string{"/", "~/", "./", "../"} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return text == ".." || strings.HasSuffix(text, "/") || strings.Contains(text, "*") || bareFile.MatchString(text) ||
		!strings.Contains(text, "..") && (strings.HasPrefix(text, ".") || extension.MatchString(text) && !strings.HasSuffix(text, ".x"))
}

// file adds the effect e on a file, once for each folder that it may be in.
func (r *reader) file(by caller, e record.Effect, name word, dirs []string) {
	if name.text == "" || !r.spend(stepCost) {
		return
	}
	for _, dir := range dirs {
		e, full := e, absolute(dir, name.text)
		e.Resource = strings.TrimSuffix(full, like)
		e.Wildcard = name.wildcard || e.Resource != full
		if full == hole || e.Wildcard && !isPattern(e.Resource) {
			e.Resource = ""
			e.Unreadable |= record.FieldResource
			if name.splits() && !e.Wildcard {
				e.Unreadable |= record.FieldWildcard
			}
		}
		if e.Kind == record.Delete || !strings.HasPrefix(full, "/dev/") || !device.MatchString(full) {
			r.add(by, e)
		}
	}
}

// isPattern says whether a condition's glob can use each name in a path.
func isPattern(text string) bool {
	for name := range strings.SplitSeq(text, "/") {
		if !doublestar.ValidatePattern(name) {
			return false
		}
	}
	return true
}

// address adds the effect e on an address. Credentials, query and fragment
// are left out, since a resource goes on record.
func (r *reader) address(by caller, e record.Effect, text string) {
	if end := strings.IndexAny(text, "?#"); end >= 0 && !strings.Contains(text[:end], gap) {
		text = text[:end]
	}
	prefix := scheme.FindString(text)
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
	case !scheme.MatchString(text):
		text = "http://" + text
	}
	e.Kind = record.Network
	r.address(by, e, text)
}

func isFileURL(text string) bool { return strings.EqualFold(scheme.FindString(text), "file://") }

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
	if scheme.MatchString(text) {
		return text, true
	}
	if m := remote.FindStringSubmatch(text); m != nil {
		return "ssh://" + m[1] + "/" + strings.TrimPrefix(m[2], "/"), true
	}
	return "", false
}
