package directory

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rungs/rungs/record"
)

const tokenKey = "token_sha256"

// hashOf needs no salt and no stretching, since a token is random.
func hashOf(token string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(token))))
}

func (d Directory) addToken(p record.Principal, value any) error {
	hash, _ := value.(string)
	hash = strings.ToLower(hash)
	sum, err := hex.DecodeString(hash)
	other, taken := d.reviewers[hash]
	switch {
	case err != nil || len(sum) != sha256.Size || hash == hashOf(""):
		return errors.New(tokenKey + " must be the SHA-256 of a token, in hexadecimal: make one with rungs token")
	case strings.TrimSpace(p.ID) == "":
		return errors.New("a reviewer needs an id")
	case taken:
		return fmt.Errorf("it has the same token as %.100q", other.ID)
	}
	d.reviewers[hash], d.hasToken[p.ID] = p, true
	return nil
}

// Reviewer returns the one whose token this is.
func (d Directory) Reviewer(token string) (record.Principal, bool) {
	p, known := d.reviewers[hashOf(token)]
	return p, known
}

// HasToken reports whether the principal has a token of their own.
func (d Directory) HasToken(id string) bool { return d.hasToken[id] }

// HasTokens reports whether anyone has.
func (d Directory) HasTokens() bool { return len(d.reviewers) > 0 }

// NewToken returns a token for a reviewer, in place of any that they had. It adds
// them to the file, and makes the file, if need be. Roles replace theirs, unless nil.
func NewToken(path, id string, roles []string) (string, error) {
	token := "rungs_" + rand.Text()
	return token, rewrite(path, func(listed entries) error {
		if listed[id] == nil {
			listed[id] = map[string]any{}
		}
		if roles != nil {
			list := make([]any, len(roles))
			for i, role := range roles {
				list[i] = role
			}
			listed[id]["roles"] = list
		}
		listed[id][tokenKey] = hashOf(token)
		return nil
	})
}

// RevokeToken takes a reviewer's token out of the file, and leaves their roles.
func RevokeToken(path, id string) error {
	return rewrite(path, func(listed entries) error {
		if listed[id][tokenKey] == nil {
			return fmt.Errorf("the directory %s has no token for %.100q", path, id)
		}
		delete(listed[id], tokenKey)
		return nil
	})
}

// rewrite renames a draft into place, so that nobody reads half of the file.
// The draft is also a lock: without one, a revocation could be lost.
func rewrite(path string, change func(entries) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.OpenFile(path+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("another command is changing the directory; if none is, remove %s.lock", path)
	} else if err != nil {
		return fmt.Errorf("cannot write the directory: %w", err)
	}
	err = errors.Join(writeChanged(draft, path, change), draft.Sync(), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

func writeChanged(draft *os.File, path string, change func(entries) error) error {
	var listed entries
	info, err := os.Stat(path)
	if err == nil {
		listed, err = read(path)
		err = errors.Join(err, draft.Chmod(info.Mode().Perm()))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if listed == nil {
		listed = entries{}
	}
	if err := change(listed); err != nil {
		return err
	}
	if _, err := listed.index(path); err != nil {
		return err
	}
	encoder := json.NewEncoder(draft)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(listed)
}
