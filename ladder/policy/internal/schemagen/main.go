// Schemagen writes the JSON Schema of a policy from the Go types of its
// document: keys from their json tags, constraints from their validate tags and
// descriptions from their comments.
//
//	schemagen MODULE_ROOT OUTPUT
package main

import (
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// sources are the files that hold the document's types.
var sources = []string{"ladder/policy/document.go", "severity/spec.go", "guards/spec.go", "guards/budget.go", "declare/spec.go"}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: schemagen MODULE_ROOT OUTPUT")
	}
	text, err := generate(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(root string) ([]byte, error) {
	comments := map[string]string{}
	for _, source := range sources {
		if err := readComments(filepath.Join(root, source), comments); err != nil {
			return nil, err
		}
	}
	text, err := json.MarshalIndent(documentSchema(comments), "", "  ")
	return append(text, '\n'), err
}

// readComments adds the comments of a file's structs, under keys such as
// severity.Rule and severity.Rule.When.
func readComments(name string, comments map[string]string) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	pkg, err := doc.NewFromFiles(files, []*ast.File{file}, "")
	if err != nil {
		return err
	}
	add := func(key, text string) { comments[pkg.Name+"."+key] = strings.Join(strings.Fields(text), " ") }
	for _, t := range pkg.Types {
		add(t.Name, t.Doc)
		if s, ok := t.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType); ok {
			for _, field := range s.Fields.List {
				add(t.Name+"."+field.Names[0].Name, field.Doc.Text())
			}
		}
	}
	return nil
}
