package observe

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/lazyregexp"
)

const systemFolders = "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/ /usr/local/sbin/ /opt/homebrew/bin/"

const (
	windowsPrograms = "cmd powershell pwsh wsl del erase rd ren deltree xcopy robocopy diskpart reg taskkill icacls takeown " +
		"cipher vssadmin wmic bcdedit schtasks fsutil forfiles"
	cmdletVerbs = "add clear copy disable dismount enable expand export format get import initialize install invoke move new out " +
		"remove rename reset restart select set start stop test uninstall unregister update where write"
	// These are known in lower case too, in which other cmdlets look like any program.
	cmdletNouns = "item itemproperty content childitem volume disk partition computer process service expression recyclebin"
)

var windowsSwitch = lazyregexp.New(`^/[A-Za-z?]$|^[A-Za-z]:$`)

// programName gives the bare name of a program in a system folder, else the
// path as written, or a hole. A folder that depends on run time is a pattern.
func programName(first word) string {
	name := first.text
	dir, base := path.Split(name)
	if !isKnown(base) || strings.ContainsAny(base, "*?") || first.wildcard && strings.Contains(base, "[") ||
		len(name) > maxPath || strings.ContainsAny(name, "\n\x00") {
		return hole
	}
	if !isKnown(dir) {
		if name = strings.ReplaceAll(name, like, ""); startsUnknown(name) {
			return tail(name)
		}
		return starred(name)
	}
	if dir, base = path.Split(path.Clean(name)); among(systemFolders, dir) {
		return base
	}
	return name
}

// shown gives a program's name, or nothing for a word that is plainly none.
// Such a word is often a secret that slipped, as in `KEY= sk_live_... make`.
func shown(name string) string {
	rooted := strings.HasPrefix(name, "/") || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	if name == hole || rooted {
		return name
	}
	odd := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("/._+-@", c)
	}
	if name != "[" && name != ":" && strings.ContainsFunc(name, odd) {
		return ""
	}
	for part := range strings.FieldsFuncSeq(name, func(c rune) bool { return strings.ContainsRune("/._-@", c) }) {
		random := strings.ContainsAny(part, "0123456789") || part == strings.ToUpper(part)
		if len(part) > 24 || len(part) >= 12 && random {
			return ""
		}
	}
	return name
}

// lookUp finds a program by the last name in its path, with or without a
// version or an ending, as in python3.12, prisma@5 and git.exe.
func lookUp[T any](table map[string]*T, name string) *T {
	if name == "" {
		return nil
	}
	name = path.Base(name)
	if found := table[name]; found != nil {
		return found
	}
	name, _, _ = strings.Cut(strings.TrimSuffix(name, ".exe"), "@")
	if found := table[name]; found != nil {
		return found
	}
	return table[strings.TrimRight(name, "0123456789.")]
}

// isWindows says whether the command is one of cmd or PowerShell, whose words
// mean something else than they do in Bash.
func (call *invocation) isWindows() bool {
	base := path.Base(call.name)
	if call.sh.functions[call.name] != nil {
		return false
	}
	lower := strings.TrimSuffix(strings.ToLower(base), ".exe")
	verb, noun, _ := strings.Cut(lower, "-")
	switch {
	case among(windowsPrograms, lower):
		return base == call.name || base != lower
	case among(".bat .cmd .ps1", path.Ext(lower)), windowsPath().MatchString(call.name):
		return true
	case among("rmdir format copy move", lower):
		return slices.ContainsFunc(call.line.words, func(w operand) bool { return windowsSwitch().MatchString(w.text) })
	}
	return noun != "" && base == call.name && among(cmdletVerbs, verb) && (unicode.IsUpper(rune(base[0])) || among(cmdletNouns, noun))
}
