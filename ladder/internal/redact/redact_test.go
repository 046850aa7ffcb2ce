package redact

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/record"
)

type object = map[string]any

func TestACopyIsFoundInAnyForm(t *testing.T) {
	long := strings.Repeat("eyJhbGciOi", 9) + "walrus"
	secrets := NewSecrets([]any{"DE89 3704 0044", "0482", object{"pin": 91827}, "!?!", long, true})
	for _, copied := range []any{
		"de8937040044", "to DE-89-3704-0044, thanks", "xDE8937040044y", 482, json.Number("482.0"), "pin: 0 4 8 2.", "91 827",
		object{"DE89 3704 0044": 1}, []any{object{"a": []any{91827.0}}}, " !?! ", "Bearer " + long,
	} {
		if !secrets.In(copied) {
			t.Errorf("%#v is not found", copied)
		}
	}
	for _, other := range []any{"DE89", "order 14820", 4821, "pin", "", "...", true, nil, strings.Repeat("eyJhbGciOi", 9) + "otter"} {
		if secrets.In(other) {
			t.Errorf("%#v is taken for a copy", other)
		}
	}
}

func TestActionWithholdsCopiesAndSaysWhere(t *testing.T) {
	person := record.Principal{ID: "u1", Attrs: object{"card": "4111-1111", "tier": 2}}
	given := record.Action{
		Principal: record.Principal{ID: "agent", OnBehalfOf: &person}, Reply: "Done.", Resource: "cards/4111",
		Args: object{"card": "4111 1111", "again": 41111111, "by": object{"41111111": true}, "4111 1111": 1, "note": "otter"},
	}
	r := Redactor{Args: []string{"card"}, Secrets: NewSecrets([]any{"4111 1111"})}
	got, withheld := r.Action(given)
	want := record.Action{
		Principal: record.Principal{ID: "agent", OnBehalfOf: &record.Principal{ID: "u1", Attrs: object{"tier": 2}}}, Args: object{"note": "otter"},
	}
	paths := []string{"args.again", "args.by", "args.card", "args[…]", "declaration", "principal.on_behalf_of.attrs.card", "reply", "resource"}
	if diff := cmp.Diff(want, got) + cmp.Diff(paths, withheld); diff != "" || len(person.Attrs) != 2 || len(given.Args) != 5 {
		t.Errorf("it changed what it was given, or: %s", diff)
	}
}

func TestTouch(t *testing.T) {
	r := Redactor{Secrets: NewSecrets([]any{"cat /vault/walrus"})}
	for want, effect := range map[string]record.Effect{
		"/app/a.txt":            {Resource: "/app/a.txt"},
		"https://hooks.example": {Resource: "https://hooks.example/T0/token"},
		"hooks.example":         {Kind: record.Network, Resource: "hooks.example/T0/token", Host: "hooks.example"},
	} {
		if got := r.Touch(&effect).Resource; got != want {
			t.Errorf("%+v is recorded as %q, want %q", effect, got, want)
		}
	}
	for _, effect := range []record.Effect{{Resource: "/app/token", Presumed: true}, {Resource: "/Vault"}} {
		if got := r.Touch(&effect).Resource; got != "" {
			t.Errorf("%+v is recorded as %q", effect, got)
		}
	}
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"psql postgres://kim:hun/t@r2@db/shop -c x":    "psql postgres://***@db/shop -c x",
		"git clone https://ghp_x@github.com/a/b.git":   "git clone https://***@github.com/a/b.git",
		"https://api.example/v1?id=7&api_key=x&page=2": "https://api.example/v1?id=7&api_key=***&page=2",
		"host=db password=hunter2 dbname=shop":         "host=db password=*** dbname=shop",
		"kim:hunter2@tcp(db)/shop":                     "kim:***@tcp(db)/shop",
		// These have no credentials, or a mask would hide what they run.
		"https://registry.example/@scope/name": "", "http://api:3000/?mail=kim@example.org": "", "mail kim@example.com": "",
		"curl http://a:$(reboot)@host": "", "curl http://a:b;reboot;@host": "", "x?token=`reboot`": "",
	} {
		if got := Mask(text); got != want && (want != "" || got != text) {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestClipSplitsNoCharacter(t *testing.T) {
	if got := Clip(strings.Repeat("€", MaxText)); !utf8.ValidString(got) || len(got) != MaxText/3*3 {
		t.Errorf("%d bytes, valid: %t", len(got), utf8.ValidString(got))
	}
}

// A sensitive list beside another takes time in proportion to their lengths.
func BenchmarkTwoLists(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		var secret, other []any
		for i := range n {
			secret, other = append(secret, fmt.Sprintf("DE8937%014d", i)), append(other, fmt.Sprintf("DE8937%014d", n+i))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if NewSecrets(secret).In(other) {
					b.Fatal("a copy was found")
				}
			}
		})
	}
}
