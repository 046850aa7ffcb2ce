package record

import (
	"regexp"
	"strings"
)

// Redact returns only the scheme and host of an address, since a secret may be
// in any other part of it, and any other text as it is. It knows URLs, also
// those that net/url rejects, user:password@host, host.name/path?key=value and
// connection strings. A file: address keeps its path.
func Redact(resource string) string {
	if strings.IndexByte(resource, ':') < 0 && strings.IndexByte(resource, '=') < 0 {
		return resource
	}
	if slash := strings.IndexByte(resource, '/'); slash >= 0 && strings.HasPrefix(resource[slash:], "//") &&
		(slash == 0 || resource[slash-1] == ':') && !strings.ContainsAny(resource[:slash], "=?@") {
		return withoutPath(redactURL(resource, slash+len("//")), slash+len("//"))
	}
	switch {
	case !strings.ContainsAny(resource, "@="):
		return resource
	case startsWithSetting.MatchString(resource) && secretSetting.MatchString(resource):
		return placeSettings(resource)
	case startsWithLogin.MatchString(resource) && !onlyLooksLikeLogin.MatchString(resource):
		return redactURL(resource[strings.IndexByte(resource, '@'):], 0)
	case hasQuery.MatchString(resource):
		return withoutPath(withoutQuery(resource), 0)
	}
	return resource
}

var (
	startsWithSetting  = regexp.MustCompile(`^\s*[A-Za-z][\w :]*=`)
	startsWithLogin    = regexp.MustCompile(`^\s*(?:[^\s/\\:=]*:(?:[^\s@][^@]*)?@\S|[\w.-]+@(?:tcp|unix)\()`)
	onlyLooksLikeLogin = regexp.MustCompile(`^(?i:mailto:|[a-z]:[\\/])|@sha256:[0-9a-f]+$`)
	hasQuery           = regexp.MustCompile(`^(?:[A-Za-z][\w+.-]+:[^\s?#]*|(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:/[^\s?#]*)?)[?#].*=`)

	// Connection strings put spaces (libpq) or semicolons (ODBC, JDBC) between settings.
	secretSetting = regexp.MustCompile(`(?i)(?:^|[;:\s])(?:\w*(?:password|passwd|pwd|secret|token|signature|(?:access|account|api)_?key)|pass)\s*=`)
	placeSetting  = regexp.MustCompile(`(?i)\b(?:host|hostaddr|server|data source|port|dbname|database|initial catalog|accountname)\s*=\s*[^\s;@]+`)
)

// redactURL redacts an address whose authority begins at start.
func redactURL(address string, start int) string {
	rest := address[start:]
	if head, _, cut := strings.Cut(rest, ";"); cut && secretSetting.MatchString(rest) && startsAtHost(withoutLogin(head)) {
		rest = head // JDBC's settings are a query in all but name
	}
	if onDrive := strings.HasPrefix(address, "file://") && strings.IndexByte(rest, ':') == 1; !onDrive {
		rest = withoutLogin(rest)
	}
	rest = withoutQuery(rest)
	if len(rest) == len(address)-start {
		return address
	}
	return address[:start] + rest
}

// withoutLogin drops all up to the host. A password may hold any of @/?#
// unescaped, so it reads on to the next @ while it is not at a likely host.
func withoutLogin(rest string) string {
	for inLogin := false; ; inLogin = true {
		at := strings.IndexByte(rest, '@')
		if at < 0 {
			return rest
		}
		if end := strings.IndexAny(rest[:at], "/?#"); end >= 0 && isHost(rest[:end], rest[end:at], inLogin) {
			return rest
		}
		rest = rest[at+1:]
	}
}

func startsAtHost(text string) bool {
	authority, _, _ := strings.Cut(text, "/")
	return isHost(authority, "", false)
}

// isHost judges text that is followed by tail and then by an @.
func isHost(text, tail string, inLogin bool) bool {
	name, port, hasPort := strings.Cut(text[strings.LastIndexByte(text, ']')+1:], ":")
	switch {
	case strings.HasSuffix(text, ")"): // tcp(host:port)
		return true
	case hasPort:
		return port != "" && strings.Trim(port, "0123456789") == ""
	}
	return !inLogin || strings.Contains(name, ".") || strings.Contains(tail, "=") || strings.HasSuffix(tail, "/")
}

// withoutPath cuts an address whose host begins at start.
func withoutPath(address string, start int) string {
	end := strings.IndexAny(address[start:], "/\\")
	if end < 0 || strings.HasPrefix(strings.ToLower(address), "file:") {
		return address
	}
	return address[:start+end]
}

func withoutQuery(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		return address[:end]
	}
	return address
}

// placeSettings keeps the settings that say where a database is. Taking out
// the secret ones instead would need each driver's rules for where they end.
func placeSettings(text string) string {
	separator := " "
	if strings.Contains(text, ";") {
		separator = ";"
	}
	return strings.Join(placeSetting.FindAllString(text, -1), separator)
}
