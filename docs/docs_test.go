// Package docs_test keeps the manual true: its policies load, its case files
// pass, its Go is compiled code, and its links lead somewhere.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/policy"
)

var root = os.DirFS("..")

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(root, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(root, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	return append(names, "README.md")
}

// A snippet is a fenced block. Its lead is the prose since the one before.
type snippet struct{ language, text, lead string }

// split returns a page's fenced blocks, and the rest of it.
func split(page string) (snippets []snippet, prose string) {
	fence, lead := "", ""
	for line := range strings.Lines(page) {
		switch trimmed := strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(trimmed, "```"):
			language := strings.TrimLeft(trimmed, "`")
			fence, snippets = strings.TrimSuffix(trimmed, language), append(snippets, snippet{language: language, lead: lead})
		case fence == "":
			prose, lead = prose+line, lead+line
		case trimmed == fence:
			fence, lead = "", ""
		default:
			snippets[len(snippets)-1].text += line
		}
	}
	return snippets, prose
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func allGo(t *testing.T) string {
	t.Helper()
	var all strings.Builder
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if path.Ext(name) == ".go" {
			all.WriteString(squeeze(read(t, name)) + "\n")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

// saved matches the lead of a snippet that the reader saves as a file, or adds to one.
var saved = regexp.MustCompile("(Save|Add) this .*(?:as|to the end of) `(.+)`:\\s*$")

// examplePolicies are for a page's snippets to include or to test.
func examplePolicies(t *testing.T) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	names, _ := fs.Glob(root, "examples/policies/*.yaml")
	for _, name := range names {
		files[path.Base(name)] = &fstest.MapFile{Data: []byte(read(t, name))}
	}
	return files
}

// write puts a snippet among the files, as its lead says, and returns the file.
func (s snippet) write(files fstest.MapFS) (name, text string) {
	name, text = "snippet.yaml", s.text
	if lead := saved.FindStringSubmatch(s.lead); lead != nil {
		name = lead[2]
		if lead[1] == "Add" {
			text = string(files[name].Data) + text
		}
	}
	files[name] = &fstest.MapFile{Data: []byte(text)}
	return name, text
}

func TestSnippets(t *testing.T) {
	code := allGo(t)
	for _, page := range pages(t) {
		snippets, _ := split(read(t, page))
		files := examplePolicies(t)
		for _, s := range snippets {
			name, text := s.write(files)
			t.Run(path.Base(page)+"/"+s.language, func(t *testing.T) {
				switch {
				case path.Ext(name) == ".go": // TestCommands builds it
				case s.language == "go" && !strings.Contains(code, squeeze(text)):
					t.Errorf("no Go file has this:\n%s", text)
				case s.language == "yaml" && strings.Contains(text, "cases:"):
					laddertest.Test(t, files, name)
				case s.language == "yaml":
					if _, err := policy.Load(files, name); err != nil {
						t.Error(err)
					}
				case s.language == "":
					t.Errorf("this names no language, so nothing checks it:\n%s", text)
				}
			})
		}
	}
}

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlugs = regexp.MustCompile(`[^a-z0-9_ -]`)
)

func TestLinks(t *testing.T) {
	for _, page := range pages(t) {
		_, prose := split(read(t, page))
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := path.Join(path.Dir(page), match[1]), match[2]
			if match[1] == "" {
				target = page
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !hasAnchor(read(t, target), anchor) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
}

func hasAnchor(page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
