package main

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const root = "../../../.."

func TestSchemaIsCurrent(t *testing.T) {
	want, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(root + "/docs/policy.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("run go generate ./ladder/policy (-want +got):\n%s", diff)
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	text, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	var document schema
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	document.Definitions["Document"] = &document
	for name, definition := range document.Definitions {
		for key, property := range definition.Properties {
			if property.Description == "" {
				t.Errorf("the field for %s in %s has no comment", key, name)
			}
		}
	}
}
