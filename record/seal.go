package record

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// A Call is what a signed verdict says of the call that it is good for, beyond
// what the record says.
type Call struct {
	// Digest is the Call of the final action's [Digests].
	Digest string
	// Resource is already redacted, and empty if it is withheld.
	Resource string
}

// Seal returns the record as it is stored, and sets its Format, NormativeHash
// and SignedVerdict. With a nil signer the verdict is unsigned.
//
// The stored form has times in UTC, U+FFFD for bytes that are not UTF-8, and
// strings for NaN and for numbers that a double cannot hold. Seal adds to
// Withheld the paths in WholeAction that are changed in that way.
func (r *Record) Seal(signer *Signer, call Call) (Sealed, error) {
	r.Format, r.NormativeHash, r.SignedVerdict = Format, "", ""
	if r.WholeAction != nil {
		r.withholdChanged()
	}
	w := newWriter()
	defer w.release()
	w.record(r)
	if w.err != nil {
		return "", fmt.Errorf("sealing record %s: %w", r.ID, w.err)
	}
	hashStart, hashEnd := w.addHash()
	w.raw(`,"signed_verdict":"`)
	tokenStart := len(w.buf)
	if signer != nil {
		var err error
		w.buf, err = signer.appendToken(w.buf, r, w.buf[hashStart:hashEnd], call)
		if err != nil {
			return "", fmt.Errorf("signing record %s: %w", r.ID, err)
		}
	}
	tokenEnd := len(w.buf)
	w.raw(`"}`)
	text := string(w.buf)
	r.NormativeHash, r.SignedVerdict = text[hashStart:hashEnd], text[tokenStart:tokenEnd]
	return Sealed(text), nil
}

// Seal returns the event as it is stored, and sets its Format and NormativeHash.
func (e *Event) Seal() (Sealed, error) {
	if e.Kind == "" || e.Kind == KindDecision {
		return "", fmt.Errorf("sealing event %s: %q is not a kind of event", e.ID, e.Kind)
	}
	e.Format = Format
	stored := *e
	stored.Time, stored.Expires, stored.Scope = e.Time.UTC(), e.Expires.UTC(), withValidKeys(e.Scope)
	var fields map[string]any
	text, err := json.Marshal(stored)
	if err == nil {
		err = jsonvalue.Decode(text, &fields)
	}
	if err != nil {
		return "", fmt.Errorf("sealing event %s: %w", e.ID, err)
	}
	delete(fields, hashKey)
	w := newWriter()
	defer w.release()
	w.value(fields)
	start, end := w.addHash()
	w.raw("}")
	e.NormativeHash = string(w.buf[start:end])
	return Sealed(w.buf), nil
}

// addHash reopens the object that was written and adds its hash to it. It
// returns where the hash lies.
func (w *writer) addHash() (start, end int) {
	sum := sha256.Sum256(w.buf)
	w.buf = append(w.buf[:len(w.buf)-1], `,"`+hashKey+`":"`...)
	start = len(w.buf)
	w.buf = append(jsonvalue.AppendHex(append(w.buf, hashPrefix...), sum[:]), '"')
	return start, len(w.buf) - 1
}

// withholdChanged tells a replay which values it cannot take from the record.
func (r *Record) withholdChanged() {
	a := r.WholeAction
	changed := slices.Concat(
		changedKeys("args.", a.Args), changedKeys("facts.", a.Facts), changedKeys("declaration.", a.Declaration),
		changedKeys("scope.", a.Scope), changedKeys("set_by.", a.SetBy),
		changedKeys("", map[string]string{
			"id": a.ID, "session": a.Session, "agent": a.Agent, "name": a.Name, "description": a.Description,
			"resource": a.Resource, "playbook": a.Playbook, "cwd": a.Cwd, "reply": a.Reply,
		}))
	for p, path := &a.Principal, "principal."; p != nil; p, path = p.OnBehalfOf, path+"on_behalf_of." {
		changed = append(changed, changedKeys(path, map[string]any{"id": p.ID, "roles": p.Roles})...)
		changed = append(changed, changedKeys(path+"attrs.", p.Attrs)...)
	}
	for _, e := range r.Evidence {
		changed = append(changed, changedKeys("facts.", map[string]any{e.Fact: e.Value})...)
	}
	if len(changed) > 0 {
		all := slices.Concat(r.Withheld, changed)
		slices.Sort(all)
		r.Withheld = slices.Compact(all)
	}
}

func changedKeys[V any](prefix string, m map[string]V) (paths []string) {
	for key, v := range m {
		if changesOnRecord(key) || changesOnRecord(v) {
			paths = append(paths, prefix+key)
		}
	}
	return paths
}

func changesOnRecord(v any) bool {
	switch t := v.(type) {
	case string:
		return !utf8.ValidString(t)
	case []string:
		return slices.ContainsFunc(t, func(s string) bool { return !utf8.ValidString(s) })
	case []any:
		return slices.ContainsFunc(t, changesOnRecord)
	case map[string]any:
		return len(changedKeys("", t)) > 0
	case float64, float32:
		return !jsonvalue.FitsDouble(v)
	}
	return jsonvalue.IsNumber(v) && !jsonvalue.FitsDouble(v)
}
