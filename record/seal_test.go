package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestValuesOnRecord(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{int64(1 << 53), `9007199254740992`},
		{int64(1<<53 + 1), `"9007199254740993"`},
		{int64(math.MinInt64), `"-9223372036854775808"`},
		{uint64(math.MaxUint64), `"18446744073709551615"`},
		{1e300, `"1e+300"`},
		{json.Number("200.0"), `200`},
		{json.Number("0.10000000000000001"), `"0.10000000000000001"`},
		{json.Number("1e-999"), `"1e-999"`},
		{float32(0.1), `0.1`},
		{math.Copysign(0, -1), `0`},
		{math.NaN(), `"NaN"`},
		{math.Inf(-1), `"-Inf"`},
		{noon.In(time.FixedZone("", 3600)), `"2027-01-15T12:00:00Z"`},
		{[]string{"a\xff"}, "[\"a\ufffd\"]"},
		{map[string]any{"\xfe": 1, "\xff": 2, "😀": 3}, "{\"😀\":3,\"\ufffd\":2}"},
	} {
		sealed := must((&Record{Values: []Value{{"x", c.value}}}).Seal(nil, Call{}))
		if _, err := sealed.Open(); err != nil || !strings.Contains(string(sealed), `"value":`+c.want+"}") {
			t.Errorf("%#v: want %s in %s; Open: %v", c.value, c.want, sealed, err)
		}
	}
}

func TestSealWritesNilAsEmptyAndTimeAsUTC(t *testing.T) {
	local := noon.In(time.FixedZone("", -7200))
	record := must((&Record{Time: local, Answers: []Consent{{}}}).Seal(nil, Call{}))
	event := must((&Event{Kind: KindSwap, Time: local, Expires: local}).Seal())
	for _, text := range []string{string(record), string(event)} {
		if strings.Contains(text, "null") || strings.Contains(text, "-02:00") || !strings.Contains(text, `"time":"2027-01-15T12:00:00Z"`) {
			t.Error(text)
		}
	}
}

func TestSealRefusesWhatItCannotWrite(t *testing.T) {
	for name, r := range map[string]*Record{
		"a year past 9999": {Time: noon.AddDate(9000, 0, 0)},
		"a channel":        {Values: []Value{{"x", make(chan int)}}},
	} {
		if sealed, err := r.Seal(nil, Call{}); err == nil || sealed != "" || r.NormativeHash != "" {
			t.Errorf("%s: sealed as %s", name, sealed)
		}
	}
	for _, e := range []*Event{{}, {Kind: KindDecision}, {Kind: KindSwap, Expires: noon.AddDate(9000, 0, 0)}} {
		if sealed, err := e.Seal(); err == nil {
			t.Errorf("sealed as %s", sealed)
		}
	}
}

func TestSealWithholdsWhatItChanged(t *testing.T) {
	a := refund()
	a.Args = map[string]any{"fine": 1.5, "id": json.Number("9007199254740993"), "deep": []any{map[string]any{"n": math.NaN()}}}
	a.Facts, a.Cwd = map[string]any{"name": "\xff", "text": "9007199254740993"}, "/\xff"
	a.Principal.OnBehalfOf.Attrs = map[string]any{"n": 1e300}
	shared := append(make([]string, 0, 8), "args.iban")
	r := &Record{WholeAction: &a, Withheld: shared}
	first := must(r.Seal(nil, Call{}))

	want := []string{"args.deep", "args.iban", "args.id", "cwd", "facts.name", "principal.on_behalf_of.attrs.n"}
	if got := must(first.Open()).Withheld; !slices.Equal(got, want) {
		t.Errorf("withheld %q, want %q", got, want)
	}
	if again := must(r.Seal(nil, Call{})); again != first {
		t.Errorf("sealing again gave\n%s, not\n%s", again, first)
	}
	if shared[0] != "args.iban" || shared[:2][1] != "" {
		t.Errorf("the caller's slice became %q", shared[:2])
	}
}

func TestARecordSurvivesReformatting(t *testing.T) {
	engine, r := newIssuer(), typical()
	r.Reason = "<a> & \u2028 é"
	sealed := engine.seal(r, refund())
	type envelope struct{ Record, None Sealed }
	text := must(json.MarshalIndent(envelope{Record: sealed}, "", "\t"))
	var back envelope
	if err := json.Unmarshal(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")), &back); err != nil || back.None != "" {
		t.Fatal(back, err)
	}
	if !strings.Contains(string(back.Record), `\u003ca`) {
		t.Fatalf("not escaped: %s", back.Record)
	}
	for _, s := range []Sealed{back.Record, Sealed(plainForm(sealed)), Sealed(strings.Replace(string(sealed), `"format":1`, `"format":1.0`, 1))} {
		if opened, err := engine.verifier().VerifyRecord(s); err != nil || opened.Reason != r.Reason {
			t.Errorf("%v in %s", err, s)
		}
	}
	if json.Unmarshal([]byte(`"text"`), &back.Record) == nil {
		t.Error("a string was taken for a record")
	}
}

// mutations gives text with each byte in turn changed in two ways, and dropped.
func mutations(text string, try func(changed string)) {
	for i := range len(text) {
		try(text[:i] + string([]byte{text[i] ^ 0x01}) + text[i+1:])
		try(text[:i] + string([]byte{text[i] ^ 0x20}) + text[i+1:])
		try(text[:i] + text[i+1:])
	}
}

func TestChangingAnyByteOfARecordIsCaught(t *testing.T) {
	engine := newIssuer()
	verifier := engine.verifier()
	r := &Record{ID: "cns-1", Time: noon, Values: []Value{{"x", 0.30000000000000004}}, Outcome: Outcome{Verdict: Blocked, Phase: 3}}
	sealed := engine.seal(r, Action{})
	must(verifier.VerifyRecord(sealed))
	for i := range len(sealed) {
		changed := sealed[:i] + Sealed([]byte{sealed[i] ^ 0x01}) + sealed[i+1:]
		if _, err := verifier.VerifyRecord(changed); err == nil {
			t.Errorf("accepted %s", changed)
		}
	}
	mutations(string(must(r.Seal(nil, Call{}))), func(changed string) {
		if _, err := Sealed(changed).Open(); err == nil {
			t.Errorf("opened %s", changed)
		}
	})
	mutations(string(must((&Event{Kind: KindSwap, Time: noon, By: "lead"}).Seal())), func(changed string) {
		if _, err := Sealed(changed).Event(); err == nil {
			t.Errorf("opened %s", changed)
		}
	})
}

func TestOpenSeesWhatDecodingWouldHide(t *testing.T) {
	sealed := string(must(typical().Seal(nil, Call{})))
	edit := func(old, with string) string { return strings.Replace(sealed, old, with, 1) }
	for name, text := range map[string]string{
		"a repeated key":        edit(`{`, `{"verdict":"blocked",`),
		"a repeated nested key": edit(`{"kind"`, `{"kind":"read","kind"`),
		"a repeated signature":  edit(`{`, `{"signed_verdict":"",`),
		"an added key":          edit(`{`, `{"note":null,`),
		"a key in another case": edit(`{`, `{"Signed_Verdict":"x",`),
		"no signature":          edit(`,"signed_verdict":""`, ``),
		"digits past a double":  edit(`"value":80`, `"value":80.000000000000000001`),
		"text after it":         sealed + "{}",
		"nothing":               "",
		"null":                  "null",
		"a list":                "[]",
		"deep nesting":          strings.Repeat("[", 100_000),
	} {
		if _, err := Sealed(text).Open(); !errors.Is(err, ErrTampered) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestKindsAndFormats(t *testing.T) {
	record, event := must(typical().Seal(nil, Call{})), must((&Event{Kind: KindAnswer}).Seal())
	if got := []Kind{record.Kind(), event.Kind(), Sealed("{}").Kind()}; !slices.Equal(got, []Kind{KindDecision, KindAnswer, ""}) {
		t.Errorf("kinds %q", got)
	}
	_, asEvent := record.Event()
	_, asRecord := event.Open()
	for _, err := range []error{asEvent, asRecord} {
		if err == nil || errors.Is(err, ErrTampered) {
			t.Errorf("the wrong kind gave %v", err)
		}
	}
	_, err := Sealed(`{"format":2,"time":17}`).Open()
	if newer, ok := errors.AsType[*FormatError](err); !ok || newer.Format != 2 || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestTheHotPathAllocatesLittle(t *testing.T) {
	r, a, key := typical(), refund(), []byte("digest key")
	r.Values = append(r.Values, Value{"a", 12.5}, Value{"b", json.Number("12.50")})
	a.Args["price"], a.Args["tax"] = json.Number("12.50"), 0.2
	wantAllocs(t, "Seal", 1, func() { must(r.Seal(nil, Call{})) })
	wantAllocs(t, "Digest", 1, func() { Digest(&a, nil) })
	wantAllocs(t, "a keyed Digest", 1, func() { Digest(&a, key) })
	a.Args["file"] = strings.Repeat("line\n", 100_000)
	wantAllocs(t, "Digest of a large argument", 1, func() { Digest(&a, nil) })
	bare := Action{Name: "ping", Principal: Principal{ID: "a", Roles: []string{}}, Args: map[string]any{}, Scope: map[string]string{}}
	wantAllocs(t, "Normalized with nothing to copy", 0, func() { must(bare.Normalized()) })
	wantAllocs(t, "Redact", 0, func() { Redact("/home/me/app/main.go"); Redact("https://example.com/a") })
}
