package sqlstore

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	maxKey  = 512
	maxTerm = 128
)

func unprintable(r rune) bool { return r < ' ' || r > '~' }

// term is the form in which a namespace, or a field that entries are found by,
// is stored and compared. Short printable ASCII stands for itself. The rest,
// which may not suit a text column or fit in an index, becomes # and a digest.
func term[T ~string](value T) string {
	text := string(value)
	if len(text) <= maxTerm && !strings.HasPrefix(text, "#") && !strings.ContainsFunc(text, unprintable) {
		return text
	}
	digest := sha256.Sum256([]byte(text))
	return "#" + hex.EncodeToString(digest[:])
}

// bound returns ASCII text that sorts among keys just as the given bytes do.
func bound(text string) string {
	switch i := strings.IndexFunc(text, unprintable); {
	case i < 0:
		return text
	case text[i] < ' ':
		return text[:i] + "\x01"
	default:
		return text[:i] + "\x7f"
	}
}

func checkKey(key string) error {
	if len(key) > maxKey || strings.ContainsFunc(key, unprintable) {
		return fmt.Errorf("sqlstore: the key %.40q is not printable ASCII of at most %d bytes", key, maxKey)
	}
	return nil
}

// jsonList makes one parameter of any number of strings.
func jsonList(list []string) string {
	if len(list) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(list) // strings always marshal
	return string(text)
}
