package hook

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rungs/rungs/record"
)

const (
	question     = "Is the change ticket approved?"
	acknowledged = "Your answers are acknowledged."
)

func (s *session) deploy(ticket string) object { return s.mcp("deploy", object{"ticket": ticket}) }

// fillIn does what a refusal says: it copies the command and fills in the block.
func (s *session) fillIn(refusal, value string) string {
	s.Helper()
	command := s.find(`(?ms)^: rungs-declare .*^END$`, refusal)
	return strings.Replace(command, "ticket_approved:", "ticket_approved: "+value, 1)
}

func (s *session) declare(refusal, value string) {
	s.Helper()
	s.refused(s.shell(s.fillIn(refusal, value)), acknowledged)
}

func (s *session) lookUp(ticket string, approved bool) {
	s.Helper()
	s.ends(s.passes(s.mcp("get_ticket", object{"id": ticket})), s.mcpText(fmt.Sprintf(`{"approved": %t}`, approved)))
}

func TestTheWholeExchange(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, deploys(t))
		refusal := s.refused(s.deploy("T-1"), question, must(agentNamed(agent)).modelShell)
		s.declare(refusal, "yes # it's approved")
		s.lookUp("T-1", true)
		s.passes(s.deploy("T-1"))

		// The answer is spent, and the next deploy is asked afresh.
		s.refused(s.shell(s.fillIn(refusal, "yes")), "no refused action")
		s.refused(s.deploy("T-1"), question)
		s.refused(s.deploy("T-1"), question)

		s.declare(s.refused(s.deploy("T-2"), question), "true")
		s.lookUp("T-2", false)
		s.refused(s.deploy("T-2"), "differs from what was observed")
	})
}

func TestSilenceEndsInAHoldForEveryAgent(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent string) {
		s := newSession(t, agent, deploys(t))
		s.refused(s.deploy("T-1"), question)
		s.refused(s.deploy("T-1"), question)
		s.command("answer", s.reviewIn(s.refused(s.deploy("T-1"))), "approve")
		s.passes(s.deploy("T-1"))
	})
}

func TestAnEventSentTwiceIsARepeat(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, deploys(t))
	s.lookUp("T-1", true)
	first, retry := s.deploy("T-1"), s.deploy("T-1")
	s.refused(first, question)
	s.refused(first, question)
	s.declare(s.refused(first, question), "true")
	s.passes(retry)
	s.passes(retry)
	if decisions, _ := s.history(); len(decisions) != 3 || !decisions[2].Has(record.FlagVerified) {
		t.Errorf("want a look-up, a refusal and a verified deploy, got %d decisions", len(decisions))
	}
}

func TestAnAnswerIsForOneActionInOneSession(t *testing.T) {
	t.Parallel()
	s := newSession(t, gemini, deploys(t))
	s.lookUp("T-1", true)
	s.lookUp("T-2", true)
	refusal := s.refused(s.deploy("T-1"), question)
	s.refused(s.deploy("T-2"), question)
	s.declare(refusal, "true")
	s.refused(s.deploy("T-2"), question)

	s.id = "s2"
	s.refused(s.shell(s.fillIn(refusal, "true")), "no refused action")
	s.lookUp("T-1", true)
	s.refused(s.deploy("T-1"), question)
	s.refused(s.deploy("T-1"), question)

	s.id = "s1"
	s.passes(s.deploy("T-1"))
}

func TestABlockAnywhereElseDoesNotCount(t *testing.T) {
	t.Parallel()
	s := newSession(t, codex, deploys(t))
	s.lookUp("T-1", true)
	command := s.fillIn(s.refused(s.deploy("T-1"), question), "true")

	s.passes(s.call("Write", object{"file_path": "notes.md", "content": command}))
	s.passes(s.call("apply_patch", object{"command": command}))
	s.passes(s.mcp("Bash", object{"command": command}))
	s.passes(s.shell("cat > notes.md <<'EOF'\n" + command + "\nEOF"))
	s.ends(s.passes(s.shell("cat notes.md")), command)
	s.passes(s.afterwards(s.shell(command), ""))
	s.refused(s.shell(command+"\nrm -r build"), "Nothing ran")
	s.refused(s.shell(strings.ReplaceAll(command, "```", "")), "cannot be read")

	s.refused(s.deploy("T-1"), question)
	s.refused(s.shell(command), acknowledged)
	s.passes(s.deploy("T-1"))
}

func TestTheChannelNeedsNoPermission(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude, `
zone: z
ask: {behavior: hold}
policies:
  - id: p
    declarations_decide: true
    rules:
      - {id: writes, statement: Files may be written., severity: allow, actions: [Write]}
      - {id: secrets, statement: No secrets., severity: hard_block, actions: [Write], assess: "Is it a secret?"}
`)
	s.refused(s.shell("true"))
	assess := func(path, finding string) object {
		input := object{"file_path": path, "content": "x"}
		command := s.fillIn(s.refused(s.call("Write", input), "Is it a secret?"), "")
		s.refused(s.shell(strings.NewReplacer("assessment:", "assessment: "+finding, "confidence:", "confidence: 90").Replace(command)), acknowledged)
		return s.call("Write", input)
	}
	s.passes(assess("a.txt", "complies"))
	s.refused(assess("b.txt", "violates"), "own assessment")
}

func TestALongRefusalKeepsItsBlock(t *testing.T) {
	t.Parallel()
	for name, statement := range map[string]string{"one line": strings.Repeat("é", 20_000), "many lines": strings.Repeat(`Words.\n`, 5000)} {
		s := newSession(t, codex, strings.Replace(deploys(t), "A deploy needs an approved ticket.", `"`+statement+`"`, 1))
		refusal := s.refused(s.deploy("T-1"), question, "whole command of one exec_command call")
		if len(refusal) > maxReason || strings.ContainsRune(refusal, utf8.RuneError) {
			t.Errorf("%s: the refusal has %d bytes, or a broken character", name, len(refusal))
		}
		s.declare(refusal, "true")
	}
}

func TestOnlyOneFormDeclares(t *testing.T) {
	const (
		call  = ": rungs-declare 0123456789ab"
		block = "```openlatch-declare\nok: true\n```\n"
		body  = "\n" + block + "END"
		form  = call + " <<'END'" + body
	)
	for _, command := range []string{form, "\n " + form + "\n\n", call + ` << "END"` + body, "# why\n" + form, strings.TrimSuffix(form, "END"), strings.ReplaceAll(form, "END", "EOF")} {
		if d, _ := declarationIn(command); d != (declaration{"0123456789ab", block}) {
			t.Errorf("%q gives %q", command, d)
		}
	}
	for _, command := range []string{
		"ls; " + form, "ls && " + form, form + "\nls", "! " + form, "A=$(ls) " + form, "(" + form + "\n)", "echo $(" + form + "\n)",
		call + " <<'END' | sh" + body, call + " <<'END' &" + body, call + " <<'END' > x" + body, call + " $(ls) <<'END'" + body,
		call + " <<END\n$(ls)\nEND", call + " < notes.md", call + " <<< x", call,
		call + " <<'END'\nEND\nls" + body, ": rungs-declare $(ls) <<'END'" + body, ": rungs-declare ../x <<'END'" + body,
	} {
		if d, found := declarationIn(command); !found || d != (declaration{}) {
			t.Errorf("%q gives %q, %v: want it refused as a stray", command, d, found)
		}
	}
	for _, command := range []string{"grep -r rungs-declare .", "echo '" + call + "'", "# " + call, "cat <<'EOF'\n" + form + "\nEOF", "echo rungs-declare '"} {
		if _, found := declarationIn(command); found {
			t.Errorf("%q is for the policy to decide", command)
		}
	}
}
