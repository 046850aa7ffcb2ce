package exactjson

import (
	"encoding/json"
	"strings"
	"testing"
)

type sample struct {
	Name  string         `json:"name"`
	Value map[string]any `json:"value"`
}

func TestEveryDigitIsKept(t *testing.T) {
	const text = `{"name":"a","value":{"n":[9007199254740993,{"m":0.10000000000000000001},1e400,null]}}`
	var s sample
	if err := Decode([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	if again, err := json.Marshal(s); err != nil || string(again) != text {
		t.Errorf("it became %s: %v", again, err)
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		`{"Name": "a"}`:               `unknown key "Name"; the keys are name, value`,
		`{"name": 1}`:                 `"name" is not a string`,
		`[]`:                          "the JSON is not an object",
		`{"value": {"a": 1, "a": 2}}`: `"value" is given the key "a" twice`,
		`{"value": {"a": 1.}}`:        "not valid JSON",
		`{} {}`:                       "more text",
		"{\"name\": \"\xff\"}":        "UTF-8",
	} {
		if err := Decode([]byte(text), new(sample)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	var s sample
	if err := DecodeKnown([]byte(`{"name": "a", "Name": "b"}`), &s); err != nil || s.Name != "a" {
		t.Errorf("the name is %q: %v", s.Name, err)
	}
}
