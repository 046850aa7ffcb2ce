package typed

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// An UnresolvedPath is a value of the type path that [ResolvePath] has yet to
// see. A condition resolves it as it reads it, since only it knows the cwd.
type UnresolvedPath string

// These errors follow the name of a value in a sentence, and quote none of it.
var (
	errClimbs = errors.New("has a .. that cannot be resolved")
	errHome   = errors.New("starts with ~, and whose home that is cannot be known")
)

// ResolvePath cleans a path, and starts a relative one from cwd if there is
// one. It follows no links. An empty text and an address stay as they are.
func ResolvePath(text, cwd string) (string, error) {
	switch {
	case path.IsAbs(text):
		return path.Clean(text), nil
	case text == "":
		return "", nil
	case namesHome(text):
		return "", errHome
	case !IsAddress(text) && cwd != "":
		return ResolvePath(cwd+"/"+text, "")
	case !IsAddress(text):
		text = path.Clean(text)
	}
	if strings.Contains(text, "..") && slices.Contains(strings.FieldsFunc(text, isSeparator), "..") {
		return "", errClimbs
	}
	return text, nil
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

// namesHome reports whether the first segment is ~ or ~user, which many tools expand.
func namesHome(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	user, found := strings.CutPrefix(first, "~")
	return found && (user == "" || isPlain(user, "_-", len(user)))
}

// IsAddress reports whether text starts with a scheme such as https:// or a
// drive such as C:\, and so from no folder.
func IsAddress(text string) bool {
	scheme, rest, _ := strings.Cut(text, ":")
	isDrive := len(scheme) == 1 && rest != "" && isSeparator(rune(rest[0]))
	return (isDrive || strings.HasPrefix(rest, "//")) && isPlain(scheme, "+-.", len(scheme))
}
