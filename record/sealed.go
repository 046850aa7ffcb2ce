package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/gowebpki/jcs"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// Sealed is a record or an event as it is stored: JSON text that holds its own
// hash. It may be indented, reordered or escaped anew and still be opened.
type Sealed string

const (
	hashKey      = "normative_hash"
	signatureKey = "signed_verdict"
)

// ErrTampered means that a record or an event is not as it was sealed.
var ErrTampered = errors.New("the record is not as it was sealed")

// A FormatError means that a record is in a newer format than [Format].
type FormatError struct{ Format int }

func (e *FormatError) Error() string {
	return fmt.Sprintf("the record has format %d, and this version of rungs reads format %d: upgrade it", e.Format, Format)
}

// MarshalJSON returns the text itself, or null if it is empty.
func (s Sealed) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return []byte(s), nil
}

// UnmarshalJSON keeps an object's text unchecked, and reads null as empty.
func (s *Sealed) UnmarshalJSON(text []byte) error {
	switch text = bytes.TrimSpace(text); {
	case string(text) == "null":
		*s = ""
	case bytes.HasPrefix(text, []byte("{")):
		*s = Sealed(text)
	default:
		return errors.New("a record must be a JSON object")
	}
	return nil
}

// A heading is what tells entries apart, in any format.
type heading struct {
	Format float64 `json:"format"` // some tools write 1 as 1.0
	Kind   Kind    `json:"kind"`
}

func (s Sealed) heading() (heading, error) {
	h := heading{Kind: KindDecision}
	if err := json.Unmarshal([]byte(s), &h); err != nil {
		return heading{}, fmt.Errorf("%w: it is not a record's JSON: %w", ErrTampered, err)
	}
	if h.Format < 1 {
		return heading{}, fmt.Errorf("%w: it has no format, so it may not be a record at all", ErrTampered)
	}
	return h, nil
}

// Kind says whether to call Open or Event, and is empty for text that is not
// an entry of the journal. It does not check the hash.
func (s Sealed) Kind() Kind {
	h, _ := s.heading()
	return h.Kind
}

// Open checks the hash of a decision's record and returns it, with numbers as
// json.Number. It fails with [ErrTampered] or a [*FormatError]. Anyone can
// compute a hash: [Verifier.VerifyRecord] shows who sealed it.
func (s Sealed) Open() (*Record, error) {
	type uncheckedAction Action // one that was within the limits may have grown
	var stored struct {
		Record
		WholeAction *uncheckedAction `json:"whole_action"`
	}
	if err := open(s, true, &stored); err != nil {
		return nil, err
	}
	stored.Record.WholeAction = (*Action)(stored.WholeAction)
	return &stored.Record, nil
}

// Event is Open for the other entries of the journal.
func (s Sealed) Event() (*Event, error) {
	var e Event
	if err := open(s, false, &e); err != nil {
		return nil, err
	}
	return &e, nil
}

func open[T any](s Sealed, wantDecision bool, into *T) error {
	h, err := s.heading()
	if err != nil {
		return err
	}
	if h.Format > Format {
		return &FormatError{int(min(h.Format, math.MaxInt32))}
	}
	isDecision := h.Kind == KindDecision
	text, err := canonicalForm([]byte(s))
	if err == nil {
		err = checkHash(text, isDecision)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrTampered, err)
	}
	switch {
	case wantDecision && !isDecision:
		return fmt.Errorf("this entry is an event of kind %.40q, not the record of a decision", h.Kind)
	case isDecision && !wantDecision:
		return errors.New("this entry is the record of a decision, not an event")
	}
	if err := jsonvalue.Decode(text, into); err != nil {
		return fmt.Errorf("%w: %w", ErrTampered, err)
	}
	return nil
}

// canonicalForm works on the text, and shares no code with Seal's writer, so
// that it sees what decoding into a struct would hide: added and repeated keys.
func canonicalForm(text []byte) ([]byte, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("it is not valid UTF-8")
	}
	canonical, err := jcs.Transform(text)
	if err != nil {
		return nil, fmt.Errorf("it has no canonical form: %.80q", err.Error()) // which quotes the text
	}
	if !sameDigits(text, canonical) {
		return nil, errors.New("a number has digits that the hash does not cover")
	}
	return canonical, nil
}

func checkHash(canonical []byte, isDecision bool) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(canonical, &fields); err != nil {
		return err
	}
	claimed := string(fields[hashKey])
	delete(fields, hashKey)
	if isDecision {
		if !bytes.HasPrefix(fields[signatureKey], []byte(`"`)) {
			return errors.New("it has no " + signatureKey)
		}
		delete(fields, signatureKey)
	}
	body, err := json.Marshal(fields)
	if err == nil {
		body, err = jcs.Transform(body)
	}
	if err == nil && claimed != fmt.Sprintf(`"%s%x"`, hashPrefix, sha256.Sum256(body)) {
		return errors.New("its hash does not match its content")
	}
	return err
}

// sameDigits catches a change that RFC 8785 rounds away, such as 0.1 to
// 0.10000000000000001.
func sameDigits(text, canonical []byte) bool {
	var written, hashed any
	return jsonvalue.Decode(text, &written) == nil && jsonvalue.Decode(canonical, &hashed) == nil &&
		jsonvalue.Equal(written, hashed)
}
