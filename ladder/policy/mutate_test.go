package policy_test

import (
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/rungs/rungs/ladder/policy"
)

// eachValue calls f with every value under n, and the keys that lead to it.
func eachValue(n *yaml.Node, path string, f func(value *yaml.Node, path string)) {
	for i, child := range n.Content {
		at := path + "[]"
		if n.Kind == yaml.MappingNode {
			if i%2 == 0 {
				continue
			}
			at = path + "." + n.Content[i-1].Value
		}
		f(child, at)
		eachValue(child, at, f)
	}
}

// Emptying a value is a common slip, and must not pass for leaving it out. The
// golden file lists the few places where nothing is a meaningful value.
func TestEmptyingEachValue(t *testing.T) {
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(read(t, "testdata/shop.yaml")), &file); err != nil {
		t.Fatal(err)
	}
	var loads []string
	eachValue(file.Content[0], "", func(value *yaml.Node, path string) {
		saved := *value
		*value = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
		text, err := yaml.Marshal(&file)
		*value = saved
		if err != nil {
			t.Fatal(err)
		}
		p, err := policy.Parse(text)
		if err == nil {
			loads = append(loads, path[1:])
		} else if fault := faultsOf(t, p, err)[0]; fault.Line == 0 || fault.Column == 0 {
			t.Errorf("%s: no position in %v", path, fault)
		}
	})
	golden(t, "testdata/emptied.golden", strings.Join(slices.Compact(loads), "\n"))
}
