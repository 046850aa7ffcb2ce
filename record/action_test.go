package record

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rungs/rungs/internal/jsonvalue"
)

func wantMalformed(t *testing.T, err error, field, text string) {
	t.Helper()
	malformed, ok := errors.AsType[*MalformedError](err)
	if !ok || malformed.Field != field || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v; want field %q, %q and no value", err, field, text)
	}
}

func nested(depth int) map[string]any {
	m := map[string]any{}
	for range depth - 1 {
		m = map[string]any{"a": m}
	}
	return m
}

func chain(length int) (p Principal) {
	for p.ID = "a"; length > 1; length-- {
		p = Principal{ID: "a", OnBehalfOf: new(p)}
	}
	return p
}

func TestNormalizedRefuses(t *testing.T) {
	half := strings.Repeat("x", 8<<20)
	for _, c := range []struct {
		change      func(*Action)
		field, text string
	}{
		{func(a *Action) { a.Name = "" }, "name", "missing"},
		{func(a *Action) { a.Principal.ID = "" }, "principal.id", "missing"},
		{func(a *Action) { a.Principal.OnBehalfOf.ID = "" }, "principal.on_behalf_of.id", "missing"},
		{func(a *Action) { a.Playbook = "returns" }, "session", "playbook"},
		{func(a *Action) { a.Reply = half[:1<<20+1] }, "reply", "1 MiB"},
		{func(a *Action) { a.Description, a.Args["x"] = half, half }, "args", "16 MiB"},
		{func(a *Action) { a.Cwd, a.Scope["x"] = half, half }, "scope", "16 MiB"},
		{func(a *Action) { a.Principal.Roles = []string{half, half} }, "principal", "16 MiB"},
		{func(a *Action) { a.Facts = nested(65) }, "facts", "64"},
		{func(a *Action) { a.Args["self"], a.Args["again"] = a.Args, a.Args }, "args", "64"},
		{func(a *Action) { a.Principal = chain(65) }, "principal.on_behalf_of", "64"},
		{func(a *Action) { a.Principal.OnBehalfOf = &a.Principal }, "principal.on_behalf_of", "64"},
		{func(a *Action) { a.Declaration = map[string]any{"f": func() {}} }, "declaration", "func()"},
		{func(a *Action) { a.Principal.Attrs = map[string]any{"n": json.Number("hunter2")} }, "principal.attrs", "json.Number"},
		{func(a *Action) { a.SetBy = map[string]Source{"iban": "hunter2"} }, "set_by", "agent, person or host"},
	} {
		a := refund()
		c.change(&a)
		_, err := a.Normalized()
		wantMalformed(t, err, c.field, c.text)
	}
}

func TestAnActionAtTheLimitsIsKeptAndReadBack(t *testing.T) {
	a := Action{Name: "a", Principal: chain(64), Facts: nested(64), Reply: strings.Repeat("x", 1<<20)}
	var back Action
	if err := json.Unmarshal(must(json.Marshal(must(a.Normalized()))), &back); err != nil || !reflect.DeepEqual(back, a) {
		t.Errorf("read back otherwise: %v", err)
	}
	a.Args = map[string]any{"x": strings.Repeat("x", 15<<20-1000)}
	must(a.Normalized())
	if isOversized([]byte(strings.Repeat(`\u003c`, 3<<20))) {
		t.Error("escapes count against the limit")
	}
}

// share reports whether a and b hold the same map, slice or pointer.
func share(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Interface:
		return share(a.Elem(), b.Elem())
	case reflect.Pointer:
		return !a.IsNil() && (a.Pointer() == b.Pointer() || share(a.Elem(), b.Elem()))
	case reflect.Map, reflect.Slice:
		for key, item := range b.Seq2() {
			if a.Pointer() == b.Pointer() || a.Kind() == reflect.Map && share(item, a.MapIndex(key)) ||
				a.Kind() == reflect.Slice && share(item, a.Index(int(key.Int()))) {
				return true
			}
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if share(a.Field(i), b.Field(i)) {
				return true
			}
		}
	}
	return false
}

func TestEveryFieldIsCopiedAndDecoded(t *testing.T) {
	for seed := range uint64(50) {
		var a, plain, decoded Action
		filler{rand.New(rand.NewPCG(seed, 3))}.fill(reflect.ValueOf(&a).Elem(), 0)
		a.Name, a.Session, a.SetBy = a.Name+"n", a.Session+"s", map[string]Source{"iban": ByPerson}
		for p := &a.Principal; p != nil; p = p.OnBehalfOf {
			p.ID += "p"
		}
		type withoutMethods Action
		text := must(json.Marshal(a))
		if err := errors.Join(json.Unmarshal(text, &decoded), jsonvalue.Decode(text, (*withoutMethods)(&plain))); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		normal := must(decoded.Normalized())
		if diff := cmp.Diff(plain, decoded, cmpopts.EquateEmpty()) + cmp.Diff(plain, normal, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		if share(reflect.ValueOf(normal), reflect.ValueOf(decoded)) || !share(reflect.ValueOf(normal), reflect.ValueOf(normal)) {
			t.Fatalf("seed %d: the copy shares memory", seed)
		}
	}
}

var badActions = []struct{ json, field, text string }{
	{`{"arg":{"pin":"hunter2"}}`, "", `unknown key "arg"`},
	{`{"Name":"hunter2"}`, "", `unknown key "Name"`},
	{`{"principal":{"on_behalf_of":{"role":[]}}}`, "principal.on_behalf_of", `unknown key "role"`},
	{`{"name":"a","n\u0061me":"hunter2"}`, "", `"name" twice`},
	{`{"args":{"a":[{"b":null,"b":"hunter2"}]}}`, "args", `"b" twice`},
	{`{"scope":{"a":"1","a":"2"}}`, "scope", `"a" twice`},
	{`{"name":["hunter2"]}`, "name", "not a string"},
	{`{"principal":"hunter2"}`, "principal", "not an object"},
	{`{"principal":{"roles":"hunter2"}}`, "principal.roles", "not a list"},
	{`{"principal":{"roles":[null]}}`, "principal.roles.0", "not a string"},
	{`{"scope":{"a":1}}`, "scope.a", "not a string"},
	{`{"args":[]}`, "args", "not an object"},
	{`["hunter2"]`, "", "not an object"},
	{`{"name":hunter2}`, "", "not valid JSON"},
	{`{"args":{"a":[1}}`, "", "not valid JSON"},
	{`{"args":{"a":1,}}`, "", "not valid JSON"},
	{`{"name":"a"`, "", "not valid JSON"},
	{``, "", "not valid JSON"},
	{`{}{}`, "", "more text"},
	{"{\"name\":\"\xff\"}", "", "UTF-8"},
	{`{"args":{"a":` + strings.Repeat("[", 200), "args", "64"},
	{`{"principal":` + strings.Repeat(`{"on_behalf_of":`, 200), "principal.on_behalf_of", "64"},
}

func TestUnmarshalRefuses(t *testing.T) {
	a := refund()
	for _, c := range badActions {
		wantMalformed(t, a.UnmarshalJSON([]byte(c.json)), c.field, c.text)
	}
	wantMalformed(t, a.UnmarshalJSON([]byte(`{"reply":"`+strings.Repeat("x", 1<<20+1)+`"}`)), "reply", "1 MiB")
	wantMalformed(t, a.UnmarshalJSON([]byte(`{"cwd":"`+strings.Repeat("x", 16<<20)+`"}`)), "", "16 MiB")
	if !reflect.DeepEqual(a, refund()) {
		t.Errorf("a failure changed the action to %+v", a)
	}
}

func TestUnmarshalReplacesTheActionAndKeepsDigits(t *testing.T) {
	a := refund()
	err := json.Unmarshal([]byte(`{"args":{"n":12345678901234567890.10},"facts":null,"principal":null,"scope":{"region":null}}`), &a)
	if want := (Action{Args: map[string]any{"n": json.Number("12345678901234567890.10")}}); err != nil || !reflect.DeepEqual(a, want) {
		t.Errorf("got %+v, %v", a, err)
	}
}

func FuzzActionJSON(f *testing.F) {
	f.Add(must(json.Marshal(refund())))
	f.Add([]byte(`{"name":"a","principal":{"id":"b"},"args":{"n":[1e400,-0.0,"\ud800",{}]},"set_by":{"n":"host"}}`))
	for _, c := range badActions {
		f.Add([]byte(c.json))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var a, plain, back Action
		if err := a.UnmarshalJSON(text); err != nil {
			if malformed := new(MalformedError); !errors.As(err, &malformed) {
				t.Fatalf("an untyped error: %v", err)
			}
			return
		}
		type withoutMethods Action
		if err := jsonvalue.Decode(text, (*withoutMethods)(&plain)); err != nil {
			t.Fatalf("accepted what encoding/json refuses: %v", err)
		}
		plain.Scope, plain.SetBy = a.Scope, a.SetBy // it reads a null there as ""
		if diff := cmp.Diff(plain, a, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
		normal, err := a.Normalized()
		if err != nil {
			return
		}
		if err := json.Unmarshal(must(json.Marshal(normal)), &back); err != nil || Digest(&back, nil) != Digest(&normal, nil) {
			t.Fatalf("another action after a round trip: %v", err)
		}
		kept := must(must((&Record{WholeAction: &normal}).Seal(nil, Call{})).Open())
		if len(kept.Withheld) == 0 && Digest(kept.WholeAction, nil) != Digest(&normal, nil) {
			t.Fatal("the record changed the action and does not say so")
		}
	})
}

func TestDigestIsAsDocumented(t *testing.T) {
	const call = "l3:m2:s6:amountd80;s8:order_ids8:order-42m1:s6:regions2:eus8:order-42"
	want := Digests{Call: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(call)))}
	want.Action = fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(call+"s6:refunds0:s0:s7:agent-7s4:u-12")))
	if got := Digest(new(refund()), nil); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := ActionDigest(new(refund()), nil); got != want.Action {
		t.Errorf("alone, the action's digest is %s, want %s", got, want.Action)
	}
	for _, key := range []string{"one", "two", "one"} {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(call))
		if got, want := Digest(new(refund()), []byte(key)).Call, fmt.Sprintf("hmac-sha256:%x", mac.Sum(nil)); got != want {
			t.Errorf("under %q got %s, want %s", key, got, want)
		}
	}
}

func TestWhatEachDigestCovers(t *testing.T) {
	first := Digest(new(refund()), nil)
	for name, c := range map[string]struct {
		change       func(*Action)
		call, action bool
	}{
		"80 as 80.0":     {func(a *Action) { a.Args["amount"] = json.Number("80.0") }, false, false},
		"context":        {func(a *Action) { a.ID, a.Session, a.Agent, a.Reply, a.Facts = "1", "s", "a", "r", nested(2) }, false, false},
		"roles":          {func(a *Action) { a.Principal.Roles = nil }, false, false},
		"principal":      {func(a *Action) { a.Principal.ID = "x" }, false, true},
		"on_behalf_of":   {func(a *Action) { a.Principal.OnBehalfOf = nil }, false, true},
		"a longer chain": {func(a *Action) { a.Principal.OnBehalfOf.OnBehalfOf = &Principal{ID: "x"} }, false, true},
		"name":           {func(a *Action) { a.Name = "x" }, false, true},
		"playbook":       {func(a *Action) { a.Playbook = "x" }, false, true},
		"cwd":            {func(a *Action) { a.Cwd = "x" }, false, true},
		"the last digit": {func(a *Action) { a.Args["amount"] = json.Number("80.0000000000000000001") }, true, true},
		"NaN":            {func(a *Action) { a.Args["amount"] = math.NaN() }, true, true},
		"a null":         {func(a *Action) { a.Args["note"] = nil }, true, true},
		"scope":          {func(a *Action) { a.Scope = nil }, true, true},
		"resource":       {func(a *Action) { a.Resource += "?x" }, true, true},
	} {
		a := refund()
		c.change(&a)
		if got := Digest(&a, nil); (got.Call != first.Call) != c.call || (got.Action != first.Action) != c.action {
			t.Errorf("%s: %v against %v", name, got, first)
		}
	}
	if Digest(&Action{}, nil) != Digest(&Action{Args: map[string]any{}, Scope: map[string]string{}}, []byte{}) {
		t.Error("nil and empty differ")
	}
}
