package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
	"github.com/rungs/rungs/internal/typed"
)

// A mask never covers a character by which a shell would run something else, so
// that it cannot hide a command from a reviewer.
const inert = "[^\\s\"'`$;|&<>()]"

var (
	login   = regexp.MustCompile(`(?i)([a-z0-9]://)(?:[^\s/:@"'` + "`" + `$;|&<>()]*:` + inert + `*|[^\s/?#"'` + "`" + `$;|&<>()]+)@`)
	dsn     = regexp.MustCompile(`^([\w.-]+:)` + inert + `+(@(?:tcp\(|unix\(|[\w-]+(?:\.[\w-]+)*[:/]))`)
	setting = regexp.MustCompile(`(?i)((?:[?&#;][\w.-]*(?:password|passwd|pwd|secret|token|signature|sig|key|credential|auth)|\b(?:password|pwd))=)` + inert + `+`)
)

// Mask replaces the credentials of the addresses in a text with ***.
func Mask(text string) string {
	switch {
	case !strings.Contains(text, "@"):
	case strings.Contains(text, "://"):
		text = login.ReplaceAllStringFunc(text, maskLogin)
	default:
		text = dsn.ReplaceAllString(text, "$1***$2")
	}
	if strings.Contains(text, "=") {
		text = setting.ReplaceAllString(text, "$1***")
	}
	return text
}

// hostAndPort is how an address without a login starts, whose path has an @.
var hostAndPort = regexp.MustCompile(`^[\w.-]+:\d*[/?#]`)

func maskLogin(found string) string {
	scheme, rest, _ := strings.Cut(found, "://")
	if hostAndPort.MatchString(rest) {
		return found
	}
	return scheme + "://***@"
}

// MaskValues is Mask for all the strings inside the values under a root. It
// appends the paths of those that it changed to masked.
func MaskValues(root string, values map[string]any, masked []string) (map[string]any, []string) {
	values = maps.Clone(values)
	for name, value := range values {
		if shown := maskValue(value); !jsonvalue.Equal(shown, value) {
			values[name], masked = shown, append(masked, typed.Path(root, name))
		}
	}
	return values, masked
}

func maskValue(value any) any {
	switch v := value.(type) {
	case string:
		return Mask(v)
	case []any:
		list := slices.Clone(v)
		for i, item := range list {
			list[i] = maskValue(item)
		}
		return list
	case map[string]any:
		object := maps.Clone(v)
		for key, item := range object {
			object[key] = maskValue(item)
		}
		return object
	}
	return value
}
