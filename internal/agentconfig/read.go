package agentconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\ufeff"
	maxFile       = 16 << 20
)

// readFile returns nil for a file that does not exist.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFile:
		return nil, errors.New("it is larger than the limit of 16 MiB")
	}
	return os.ReadFile(path)
}

// parse reads an object that has no byte-order mark. It takes only what the
// agent does, so that the hook is never put in a file that the agent skips.
func (a Agent) parse(text []byte) (hujson.Value, error) {
	if !utf8.Valid(text) {
		return hujson.Value{}, errors.New("it is not saved as UTF-8")
	}
	// The parser recurses, and no agent reads settings that are nested so deeply.
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > 100_000 {
		return hujson.Value{}, errors.New("it has more than the limit of 100,000 brackets")
	}
	if !bytes.HasSuffix(text, []byte("\n")) { // the parser wants one after a last comment
		text = append(slices.Clip(text), '\n')
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return root, fmt.Errorf("it is not JSON: %w", err)
	}
	if root.Value.Kind() != '{' {
		return root, errors.New("it does not hold a JSON object")
	}
	for value := range root.All() {
		if last := lastOf(value); last != nil && last.AfterExtra != nil {
			return root, fmt.Errorf("line %d ends a list with a comma, which %s does not allow", 1+bytes.Count(text[:last.EndOffset], []byte("\n")), a.Name)
		}
	}
	if !a.comments && !root.IsStandard() {
		return root, fmt.Errorf("it has comments, which %s does not allow", a.Name)
	}
	return root, nil
}

// lastOf returns the last value in an object or an array, or nil.
func lastOf(value *hujson.Value) *hujson.Value {
	switch list := value.Value.(type) {
	case *hujson.Object:
		if n := len(list.Members); n > 0 {
			return &list.Members[n-1].Value
		}
	case *hujson.Array:
		if n := len(list.Elements); n > 0 {
			return &list.Elements[n-1]
		}
	}
	return nil
}

// decode fills in settings from a file of JSON or TOML, if there is one.
func (a Agent) decode(path string, settings any) error {
	text, err := readFile(path)
	text, marked := bytes.CutPrefix(text, []byte(byteOrderMark))
	switch {
	case err != nil || len(bytes.TrimSpace(text)) == 0:
		return err
	case filepath.Ext(path) == ".toml":
		var table map[string]any
		if err := toml.Unmarshal(text, &table); err != nil {
			return err
		}
		text, err = json.Marshal(table)
	case marked && !a.mark:
		return fmt.Errorf("it starts with a byte-order mark, which %s does not allow", a.Name)
	default:
		text, err = a.standard(text)
	}
	if err != nil {
		return err
	}
	// JavaScript takes the last of two equal names, but Codex takes neither.
	return json.Unmarshal(text, settings, jsontext.AllowDuplicateNames(a.Name != "codex-cli"), jsontext.AllowInvalidUTF8(true))
}

func (a Agent) standard(text []byte) ([]byte, error) {
	root, err := a.parse(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	return root.Pack(), nil
}
