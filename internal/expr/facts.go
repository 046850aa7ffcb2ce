package expr

// A FactSource supplies the facts that are not in Input.Facts. It may be asked
// for the same one many times.
type FactSource interface {
	// Fact returns a value, or a Doubt that says why there is none. With
	// neither, the fact is absent. A Doubt stays undecided under has(), ? and
	// in, unless it is only a question.
	Fact(name string) (any, *Doubt)
}

// A Fetcher is a FactSource that asks the host, so that each read has a cost.
type Fetcher interface {
	FactSource
	// Keyed reports whether a fact is a map that is fetched one key at a time.
	// Fact is never called for such a fact.
	Keyed(name string) bool
	// Entry is Fact for one key of a keyed fact.
	Entry(name, key string) (any, *Doubt)
	// Fetched returns what is known of a fact without fetching, or nil. For a
	// keyed fact that is a map[string]any of the entries fetched so far.
	Fetched(name string) any
}

// A keyedFact is a map of which only single entries can be read.
type keyedFact struct {
	name   string
	source Fetcher
	whole  *Doubt // what any other use gives
}

var factsUsedWhole = &Doubt{Error: "facts cannot be used whole, since some are found only when they are named; read each by its name"}

// absentFact reads a fact that is not in Input.Facts.
func (r *run) absentFact(name string, to *trail) value {
	if fetcher, ok := r.in.Absent.(Fetcher); ok && fetcher.Keyed(name) {
		whole := r.fail("%s is fetched one key at a time, so it cannot be used whole; read one entry, as in %[1]s[key]", to)
		return value{v: &keyedFact{name, fetcher, whole.doubt()}, from: to}
	}
	raw, doubt := r.in.Absent.Fact(name)
	return r.answer(raw, doubt, to)
}

// answer makes a value of what a map or a FactSource gave for a key.
func (r *run) answer(raw any, doubt *Doubt, to *trail) value {
	switch {
	case doubt != nil:
		return value{v: doubt, from: to, absent: doubt.Cause() == Question}
	case raw == nil:
		return r.nothing(to)
	}
	return r.load(raw, to)
}

// hasAbsentFacts reports whether m is the variable facts, and may lack some of them.
func (r *run) hasAbsentFacts(m value) bool {
	return r.in.Absent != nil && m.from.isVariable("facts")
}

// knownFact returns a fact if that takes no fetch, and otherwise nil.
func (in *Input) knownFact(name string) any {
	if v := in.Facts[name]; v != nil || in.Absent == nil {
		return v
	}
	if fetcher, ok := in.Absent.(Fetcher); ok {
		return fetcher.Fetched(name)
	}
	if v, doubt := in.Absent.Fact(name); doubt == nil {
		return v
	}
	return nil
}
