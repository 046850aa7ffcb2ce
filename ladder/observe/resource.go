package observe

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// maxPath is the longest path that a system opens. Longer text is not a path.
const maxPath = 4096

var (
	// Reading and writing these touches no file.
	device      = lazyregexp.New(`^/dev/(null|zero|u?random|tty|std(in|out|err)|fd/\d+)$`)
	socket      = lazyregexp.New(`^/dev/(tcp|udp)/([^/]+)/([^/]+)$`)
	windowsPath = lazyregexp.New(`^([A-Za-z]:[\\/]|[A-Z]:|\\\\|%\w+%)`)
	unknownPart = lazyregexp.New(`\**[` + holes + `][*` + holes + `]*`)
	// If $TMPDIR is unset, deleting these in it deletes the system's own.
	topInTemp   = lazyregexp.New(`^/tmp/\./(\*|bin|boot|etc|home|lib|opt|root|srv|usr|var|Users)/?$`)
	blockDevice = lazyregexp.New(`^/dev/((s|h|v|xv)d[a-z]|nvme|mmcblk|r?disk|md|dm-|loop|mapper/)`)
	extension   = lazyregexp.New(`[^/]\.[A-Za-z]\w*$`)
	// bareFile is the usual names of files that have no extension.
	bareFile = lazyregexp.New(`(^|/)([A-Z][A-Za-z]+file|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|VERSION|BUILD|gradlew|id_(rsa|dsa|ecdsa|ed25519))$`)
)

// absolute gives name as a clean path from dir, or a hole if it could be
// anywhere. Any later part that depends on run time makes it a pattern.
func absolute(dir, name string) string {
	marked := strings.Contains(name, like)
	name = strings.ReplaceAll(name, like, "")
	if windowsPath().MatchString(name) || startsUnknown(name) {
		return hole
	}
	if !path.IsAbs(name) {
		marked = marked || strings.Contains(dir, like)
		name = strings.ReplaceAll(dir, like, "") + "/" + name
	}
	if startsUnknown(name) || strings.ContainsAny(name, "\n\x00") {
		return hole
	}
	if first := strings.IndexAny(name, holes); first >= 0 {
		// Check before cleaning, which would let ".." swallow a hole.
		if strings.Contains(name[first:]+"/", "/../") {
			return hole
		}
		name, marked = starred(name), true
	}
	name = path.Clean(name)
	switch {
	case len(name) > maxPath:
		return hole
	case marked && strings.ContainsAny(name, "*?["):
		return name + like
	}
	return name
}

// starred gives text with a wildcard for each part that depends on run time.
func starred(text string) string { return unknownPart().ReplaceAllString(text, "*") }

// tail gives a pattern for a path whose start is unknown, or nothing.
func tail(name string) string {
	if len(name) > maxPath || strings.ContainsAny(name, "\n\x00") {
		return ""
	}
	name = starred(strings.ReplaceAll(name, like, ""))
	if windowsPath().MatchString(name) {
		name = strings.ReplaceAll(name[2:], `\`, "/")
	}
	name = strings.TrimPrefix(path.Clean("/"+name)+"/", "/*/")
	name = strings.Trim(name, "/")
	if name == "" {
		return ""
	}
	return "/**/" + name
}

// looksLikeFile tells a path from other words, such as the branch release/1.x.
func looksLikeFile(text string) bool {
	for _, prefix := range []string{"/", "~/", "./", "../"} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return text == ".." || strings.HasSuffix(text, "/") || strings.Contains(text, "*") || bareFile().MatchString(text) ||
		!strings.Contains(text, "..") && (strings.HasPrefix(text, ".") || extension().MatchString(text) && !strings.HasSuffix(text, ".x"))
}

// file adds the effect e on a file, once for each folder that it may be in.
func (r *reader) file(by caller, e record.Effect, name word, dirs []string) {
	if name.text == "" || !r.spend(stepCost) {
		return
	}
	if e.Kind == record.Delete && topInTemp().MatchString(name.text) {
		r.file(by, e, name.with(strings.TrimPrefix(name.text, tempFolder)), dirs)
	}
	for _, dir := range dirs {
		e, full := e, absolute(dir, name.text)
		e.Resource = strings.TrimSuffix(full, like)
		e.Wildcard = name.wildcard || e.Resource != full
		if full == hole || e.Wildcard && !isPattern(e.Resource) {
			e.Resource = ""
			e.Unreadable |= record.FieldResource
			if pattern := tail(name.text); isPattern(pattern) {
				e.Pattern = pattern
			}
			if name.splits() && !e.Wildcard {
				e.Unreadable |= record.FieldWildcard
			}
		}
		if e.Kind == record.Write && strings.HasPrefix(full, "/dev/") && blockDevice().MatchString(full) {
			e.Harm, e.System = record.HarmOverwrite, disk
		}
		if e.Kind == record.Delete || !strings.HasPrefix(full, "/dev/") || !device().MatchString(full) {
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
