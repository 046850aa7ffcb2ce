package policy_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/ladder/policy"
)

type object = map[string]any

// A casePolicy is a policy that the conformance cases load, as JSON.
type casePolicy struct {
	name      string
	text      []byte
	loadError []string
}

func casePolicies(t testing.TB) (all []casePolicy) {
	for _, name := range samples(t, "../testdata/conformance") {
		var file struct {
			Policy object
			Cases  []struct {
				Name         string
				Policy, With object
				LoadError    []string `yaml:"load_error"`
				Steps        []struct{ Swap object }
			}
		}
		if err := yaml.Unmarshal([]byte(read(t, name)), &file); err != nil {
			t.Fatal(err)
		}
		for _, c := range file.Cases {
			doc := c.Policy
			if doc == nil {
				doc = maps.Clone(file.Policy)
			}
			add := func(with object) {
				maps.Copy(doc, with)
				text := toJSON(t, doc)
				if !slices.ContainsFunc(all, func(p casePolicy) bool { return string(p.text) == string(text) }) {
					all = append(all, casePolicy{c.Name, text, c.LoadError})
				}
			}
			add(c.With)
			for _, step := range c.Steps {
				add(step.Swap)
			}
		}
	}
	return all
}

func toJSON(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// foundByTheEngine are faults that depend on what the host gives the engine.
var foundByTheEngine = []string{"a host function that is not registered", "a rule on effects, with no Observer"}

func TestConformancePolicies(t *testing.T) {
	schema := loadSchema(t)
	for _, c := range casePolicies(t) {
		t.Run(c.name, func(t *testing.T) {
			p, err := policy.Parse(c.text)
			if c.loadError == nil || slices.Contains(foundByTheEngine, c.name) {
				if err != nil {
					t.Error(err)
				}
				if err := validate(t, schema, string(c.text)); err != nil {
					t.Errorf("the schema refuses it: %v", err)
				}
				return
			}
			var messages string // without the source lines, which hold the words anyway
			for _, fault := range faultsOf(t, p, err) {
				messages += fault.Message + "\n"
			}
			for _, word := range c.loadError {
				if !strings.Contains(messages, word) {
					t.Errorf("%q is not in:\n%s", word, messages)
				}
			}
		})
	}
}

func loadSchema(t *testing.T) *jsonschema.Resolved {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(read(t, "../../docs/policy.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(t *testing.T, schema *jsonschema.Resolved, text string) error {
	var fromYAML, doc any
	if err := yaml.Unmarshal([]byte(text), &fromYAML); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(toJSON(t, fromYAML), &doc); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(doc)
}

func withRule(keys string) string {
	return "{zone: z, scope: {region: [eu]}, policies: [{id: p, rules: [{id: r, statement: S., " + keys + "}]}]}"
}

func withGuard(guard string) string { return "{zone: z, actions: {pay: {guards: [" + guard + "]}}}" }

func withReusable(r string) string {
	return "{zone: z, actions: {pay: {guards: [{policy: r}]}}, reusable: {r: " + r + "}}"
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	schema := loadSchema(t)
	for text, valid := range map[string]bool{
		read(t, "testdata/shop.yaml"):                        true,
		`{"$schema": "policy.schema.json", "zone": "z"}`:     true,
		"{zone: 7, policies: , actions: {pay: }}":            true,
		withRule("severity: allow, when: true"):              true,
		withRule("severity: allow, scope: {region: eu}"):     true,
		withRule("severity: allow, scope: {region: [eu]}"):   true,
		withGuard("{approval: }"):                            true,
		withGuard("{approval: {}}"):                          true,
		withGuard("{update: {fee: quote}, effect: warn}"):    true,
		"{zone: z, actions: {'a*': {guards: [{check: f}]}}}": true,

		"{}":                                                           false,
		"{zone: z, include: [{mode: monitor}]}":                        false,
		"{zone: z, defaults: allow}":                                   false,
		"{zone: z, default: deny}":                                     false,
		withRule("when: true"):                                         false,
		withRule("severity: hard_blok"):                                false,
		withRule("severity: allow, when: "):                            false,
		withRule("severity: allow, when: ''"):                          false,
		withRule("severity: allow, actions: []"):                       false,
		withRule("severity: allow, actions: pay"):                      false,
		withRule("severity: allow, scope: {region: []}"):               false,
		withRule("severity: allow, rows: [{}]"):                        false,
		withRule("severity: allow, when: true, rows: [{when: true}]"):  false,
		withGuard("{name: none}"):                                      false,
		withGuard("{check: f, require: true}"):                         false,
		withGuard("{permission: {profiles: []}}"):                      false,
		withGuard("{update: {}}"):                                      false,
		"{zone: z, actions: {'a*': {kind: read}}}":                     false,
		"{zone: z, actions: {'a*': {guards: [{}]}}}":                   false,
		"{zone: z, reusable: {r: {class: injection}}}":                 false,
		"{zone: z, reusable: {r: {budget: {limit: -1, window: day}}}}": false,
	} {
		if err := validate(t, schema, text); (err == nil) != valid {
			t.Errorf("%s: the schema says %v", text, err)
		}
		if _, err := policy.Parse([]byte(text)); (err == nil) != valid {
			t.Errorf("%s: the loader says %v", text, err)
		}
	}
}
