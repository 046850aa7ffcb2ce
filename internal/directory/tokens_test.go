package directory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "people.json")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestATokenIsKeptHashedAndCanBeReplacedAndRevoked(t *testing.T) {
	path := save(t, "\ufeff"+`{"ana": {"account": 9007199254740993}, "dana": {"desk": "R&D"}}`+"\r\n")
	rolesOf := func(token string) []string {
		people, err := Load(path)
		check(t, err)
		who, _ := people.Reviewer(token)
		if who.Attrs[tokenKey] != nil {
			t.Error("the hash is an attribute")
		}
		return who.Roles
	}
	first, err := NewToken(path, "dana", []string{"finance"})
	check(t, err)
	second, err := NewToken(path, "dana", nil)
	check(t, err)
	if rolesOf(first) != nil || rolesOf(hashOf(second)) != nil || !slices.Equal(rolesOf(second+"\n"), []string{"finance"}) {
		t.Error("the second token, and it alone, should have the role")
	}
	text, err := os.ReadFile(path)
	check(t, err)
	if s := string(text); strings.Contains(s, second) || !strings.Contains(s, "9007199254740993") || !strings.Contains(s, "R&D") {
		t.Errorf("the file is now %s", s)
	}
	check(t, RevokeToken(path, "dana"))
	if rolesOf(second) != nil || RevokeToken(path, "dana") == nil {
		t.Error("the token was not revoked")
	}
}

func TestAFaultLeavesTheFileAsItWas(t *testing.T) {
	hash := hashOf("x")
	for cause, text := range map[string]string{
		"only in letter case": `{"Dana": {}}`,
		"people.json":         `{"ana": `,
		"SHA-256":             `{"ana": {"token_sha256": "x"}}`,
		"same token":          `{"ana": {"token_sha256": "` + hash + `"}, "bob": {"token_sha256": "` + hash + `"}}`,
	} {
		path := save(t, text)
		if _, err := NewToken(path, "dana", nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
		after, _ := os.ReadFile(path)
		if files, _ := filepath.Glob(path + "*"); string(after) != text || len(files) != 1 {
			t.Errorf("%s: there are %q, and the file is %s", cause, files, after)
		}
	}
}
