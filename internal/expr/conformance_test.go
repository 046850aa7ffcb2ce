package expr

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	celpb "cel.dev/expr"
	testpb "cel.dev/expr/conformance/test"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// suites are the official ones, but for those on protobuf messages, on a type
// checker's output, on an optimizer's own syntax, and the empty one on unknowns.
const suites = `basic bindings_ext comparisons conversions encoders_ext fields fp_math integer_math lists logic
	macros macros2 math_ext namespace optionals parse plumbing string string_ext timestamps`

var usesProtobuf = regexp.MustCompile(`TestAllTypes|google\.protobuf\.\w+\s*\{|conformance\.proto`)

// A trial is one test of a suite, and what came of it here.
type trial struct {
	*testpb.SimpleTest
	// got is the value, spelt as spell does, and fault is the error in its place.
	got   any
	fault string
}

func TestConformance(t *testing.T) {
	manual, err := os.ReadFile("../../docs/conditions.md")
	if err != nil {
		t.Fatal(err)
	}
	counts, total := map[string]int{}, 0
	for name, test := range officialTests(t) {
		total++
		result := try(test)
		if result.agrees() {
			continue
		}
		at := slices.IndexFunc(differences, func(d difference) bool { return d.explains(result) })
		if at < 0 {
			t.Errorf("%s: %s gives %v%s, want %v%v", name, test.Expr, result.got, result.fault, test.GetValue(), test.GetEvalError())
			continue
		}
		counts[differences[at].row]++
		t.Logf("%s: %s gives %v%s", differences[at].row, test.Expr, result.got, result.fault)
	}
	for _, d := range differences {
		if !strings.Contains(string(manual), "\n| "+d.row+" |") || counts[d.row] == 0 {
			t.Errorf("%q should be a row of the manual that some test shows; %d do", d.row, counts[d.row])
		}
	}
	if total < 1500 {
		t.Errorf("only %d tests ran", total)
	}
	t.Log(total, "tests, of which these differ:", counts)
}

// anyAsEmpty reads every message inside a suite as an empty one, which spares compiling their types.
type anyAsEmpty struct{ *protoregistry.Types }

func (anyAsEmpty) FindMessageByURL(string) (protoreflect.MessageType, error) {
	return (&emptypb.Empty{}).ProtoReflect().Type(), nil
}

func officialTests(t *testing.T) map[string]*testpb.SimpleTest {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "cel.dev/expr").Output()
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]*testpb.SimpleTest{}
	for suite := range strings.FieldsSeq(suites) {
		text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "tests/simple/testdata", suite+".textproto"))
		if err != nil {
			t.Fatal(err)
		}
		var file testpb.SimpleTestFile
		if err := (prototext.UnmarshalOptions{DiscardUnknown: true, Resolver: anyAsEmpty{}}).Unmarshal(text, &file); err != nil {
			t.Fatal(suite, err)
		}
		for _, section := range file.Section {
			for i, test := range section.Test {
				if !usesProtobuf.MatchString(test.Expr) && !strings.Contains(test.String(), "object_value") {
					tests[fmt.Sprint(suite, "/", section.Name, "/", i, "/", test.Name)] = test
				}
			}
		}
	}
	return tests
}

// try evaluates a test, with a let for each of its variables.
func try(test *testpb.SimpleTest) trial {
	lets, in := map[string]string{}, &Input{Params: object{}}
	for name, binding := range test.Bindings {
		lets[name], in.Params[name] = fmt.Sprintf("params[%q]", name), fromProto(binding.GetValue())
	}
	x, err := NewEnv(lets).Value(test.Expr, InRule)
	if err != nil {
		return trial{SimpleTest: test, fault: err.Error()}
	}
	r := x.start(in)
	got, doubt := r.native(r.eval(x.tree()), spell)
	if holds, ok := got.(bool); ok && x.Test(in) != (Result{True: holds}) {
		return trial{SimpleTest: test, got: "another value on the fast path"}
	}
	if doubt != nil {
		return trial{SimpleTest: test, fault: doubt.String()}
	}
	return trial{SimpleTest: test, got: got}
}

func spell(v value) (any, *Doubt) {
	if n, ok := v.v.(number); ok {
		return n.exact(), nil
	}
	return v.v, v.doubt()
}

func fromProto(v *celpb.Value) any {
	switch kind := v.GetKind().(type) {
	case *celpb.Value_NullValue:
		return nil
	case *celpb.Value_TypeValue:
		return typeNames[kind.TypeValue]
	case *celpb.Value_ListValue:
		items := array{}
		for _, item := range kind.ListValue.Values {
			items = append(items, fromProto(item))
		}
		return items
	case *celpb.Value_MapValue:
		entries := object{}
		for _, entry := range kind.MapValue.Entries {
			entries[fmt.Sprint(fromProto(entry.Key))] = fromProto(entry.Value)
		}
		return entries
	}
	message := v.ProtoReflect()
	return message.Get(message.WhichOneof(message.Descriptor().Oneofs().Get(0))).Interface()
}

func (t trial) wantsError() bool { return t.GetEvalError() != nil || t.GetAnyEvalErrors() != nil }

func (t trial) want() any {
	if t.GetValue() == nil {
		return true
	}
	return fromProto(t.GetValue())
}

func (t trial) agrees() bool {
	if t.wantsError() || t.fault != "" {
		return t.wantsError() == (t.fault != "")
	}
	if got, ok := t.got.(kind); ok {
		want, _ := t.want().(kind)
		return isSameType(got, want)
	}
	bothNumbers := func(a, b any) bool { return jsonvalue.IsNumber(a) && jsonvalue.IsNumber(b) }
	return cmp.Equal(t.got, t.want(), cmpopts.EquateEmpty(), cmp.FilterValues(bothNumbers, cmp.Comparer(jsonvalue.Equal)))
}
