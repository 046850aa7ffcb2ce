package laws

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/record"
)

// This file is the small print of the first law: the only ways in which a
// fault or a spoilt value lets a stopped action run without a person's
// approval of it. Each function names the exception, or returns "" for a bug.
// A failed store, signer, Observer, Classifier, check, model or source has none.
//
// The cases show each exception, and two that the generated damage leaves out.
// A zone in monitor does not check shapes, so a value of the right type that is
// not among those declared reaches its enforced rules. And an Observer is
// believed: a field that it leaves empty is empty.
func TestTheExceptionsToTheFirstLaw(t *testing.T) {
	laddertest.Test(t, os.DirFS("testdata"), "exceptions.yaml")
}

// loosenedByHost is for a fault of one of the host's functions.
func loosenedByHost(fault string, was outcome) string {
	// An argument with no declared type may have any, so an update that gives
	// nonsense makes another final action than a reviewer denied.
	if strings.HasPrefix(fault, "update") && strings.HasSuffix(fault, "nonsense") && deniedByPerson(was) {
		return "another action"
	}
	return ""
}

// loosenedByValue is for a value of the action that is removed or mistyped.
func loosenedByValue(m *model, a record.Action, d damage, was, got outcome) string {
	policy := text(m.zone)
	readsAs := func(key string) bool { return strings.Contains(policy, text(key)+":"+text(d.path)) }
	path, observed := strings.CutPrefix(d.path, "observed.")
	root, name, _ := strings.Cut(path, ".")
	onTheLadder := overlap(got.Flags, []string{"review", "unverified", "exception", "verified"})
	switch {
	// The author asked what to do without the value. Optionals are the same.
	case d.removed && strings.Contains(policy, "has("+d.path+")"):
		return "has()"

	// These say who acts and under what. To leave one out is to claim nothing:
	// no role's targets, nobody else's permission and no playbook's order apply.
	case d.path == "principal.roles", d.path == "principal.on_behalf_of", d.path == "playbook":
		return "no " + d.path

	// A value that nothing needs was refused for its own type or source.
	case d.removed && was.Phase == 1 && was.Rule == "",
		d.removed && root == "args" && (was.Rule == "set_by" || name == "iban" || name == "contact"):
		return "the value was itself the fault"

	// By installing a Classifier, the owner lets its guess stand for a kind.
	case path == "kind" && slices.Contains(got.Flags, "guessed_kind"):
		return "a Classifier"

	// The policy names a second source, which then gives another value.
	case d.path == "resource" && (m.zone.Actions[a.Name].Resource != "" || soleResource(m.host.Observer[a.Name].Effects) != ""),
		path == "kind" && m.zone.Actions[a.Name].Kind != "",
		d.removed && observed && a.Facts[name] != nil,
		d.removed && root == "facts" && m.zone.Facts[name].Ask == "" && (m.zone.Facts[name].Evidence != nil || m.host.Facts[name] != ""):
		return "a second source"

	// A fact with ask is a question when nobody supplies it, and an unusable
	// answer is silence. Either passes only as the owner wrote: by the Ask
	// behaviour, declarations_decide, evidence or a standing approval.
	case onTheLadder && (d.removed && root == "facts" && m.zone.Facts[name].Ask != "" || root == "declaration" || d.path == "reply"):
		return "the owner's choice for questions"

	// Denials, admissions and evidence are kept for one action, session, subject
	// or resource. Another starts afresh, as it would with any other value.
	case deniedByPerson(was) && identity(d.action) != identity(a),
		onTheLadder && (was.Rung == "declaration" || was.Rung == "fallback") && (identity(d.action) != identity(a) || path == "session" || path == "unreadable resource"):
		return "another action"

	// An argument with no declared type has no wrong one. Where it only names a
	// counter, a subject or a resource, another value names another.
	case !d.removed && (readsAs("per") || readsAs("about") || readsAs("resource")) && (m.zone.Actions[a.Name].Args == nil || m.zone.Mode == "monitor"):
		return "an untyped key"
	}
	return ""
}

func deniedByPerson(o outcome) bool { return o.Verdict == "blocked" && o.Phase == 7 }
