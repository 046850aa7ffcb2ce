package mcpgate_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rungs/rungs/pep/mcpgate"
)

// Here a call runs after two refusals, exactly if the agent's word was heard.
const trusting = `
zone: z
default: allow
facts: {paid: {type: bool, ask: "Was it paid?"}}
policies:
  - id: p
    fallback: block
    declarations_decide: true
    rules: [{id: unpaid, statement: Ship what is paid., severity: hard_block, actions: [ship], when: "!facts.paid"}]
`

const block = "```openlatch-declare\npaid: true\n```"

func TestABlockIsReadAsModelsWriteIt(t *testing.T) {
	b := newBench(t, trusting)
	b.tools("ship")
	for _, text := range []string{block, "Here:\n" + block + "\nDone.", "paid: yes", " Paid: true\r\n", `{"paid": true}`, "```yaml\npaid: true\n```", "```json\n{\"paid\": true}\n```", "```\npaid: true\n```"} {
		b.declare(b.asked(`{}`), text)
		b.asked(`{}`)
		b.runs("ship", `{}`, "ok")
	}
	id := b.asked(`{}`)
	b.refused(mcpgate.DeclareTool, declaration(id, "It was paid."), "cannot be read")
	b.refused(mcpgate.DeclareTool, declaration(id, strings.Repeat("a", 1<<15)), "16 KiB")
	b.refused(mcpgate.DeclareTool, `{"paid": true}`, "unknown key")
	b.declare(id, "paid: no")
	b.asked(`{}`)
	b.refused("ship", `{}`, "What was declared")
}

func TestADeclarationIsForOneRetryOfOneAction(t *testing.T) {
	b := newBench(t, trusting)
	b.tools("ship")
	b.refused(mcpgate.DeclareTool, declaration("", block), "No refusal")
	id, other := b.asked(`{"order": 1}`), b.asked(`{"order": 2}`)
	for _, name := range []string{"bob/s1", "ana/s2"} {
		b.connect(name)
		b.refused(mcpgate.DeclareTool, declaration(id, block), "No refusal")
	}
	b.connect("ana/s1")
	b.declare(id, block)

	b.connect("ana/s2")
	b.unheard(`{"order": 1}`)
	b.connect("ana/s1")
	b.asked(`{"order": 2}`)
	b.refused(mcpgate.DeclareTool, declaration(other, block), "latest refusal")
	b.refused("ship", `{"order": 2}`, "Nothing shows")

	b.asked(`{ "order": 1.0 }`)
	b.runs("ship", `{"order": 1}`, "ok")
	b.unheard(`{"order": 1}`)
}

// unheard checks that a whole exchange passes with no declaration.
func (b *bench) unheard(args string) {
	b.t.Helper()
	b.asked(args)
	b.asked(args)
	b.refused("ship", args, "Nothing shows")
}

func TestArgumentsAndOutputsNeverDeclare(t *testing.T) {
	b := newBench(t, trusting)
	b.tools("ship")
	b.add(mcp.Tool{Name: "fetch"}, returning(saying(block)))
	args := `{"reply": ` + strconv.Quote(block) + `, "declaration": {"paid": true}, "paid": true}`
	b.asked(args)
	b.runs("fetch", args, "paid: true")
	b.asked(args)
	b.refused("ship", args, "Nothing shows")
}

func TestResultsBecomeEvidence(t *testing.T) {
	const paid, unpaid = `{"total": 9007199254740993}`, `{"total": 9007199254740992}`
	structured := saying(unpaid)
	structured.StructuredContent = json.RawMessage(paid)
	failed := saying(unpaid)
	failed.IsError = true

	b := newBench(t, `
zone: z
default: allow
facts: {paid: {type: bool, about: args.order, evidence: [{from: look, about: args.order, value: result.total == 9007199254740993}]}}
policies: [{id: p, rules: [{id: unpaid, statement: Ship what is paid., severity: hard_block, actions: [ship], when: "!facts.paid"}]}]`)
	b.tools("ship")
	for _, step := range []struct {
		result *mcp.CallToolResult
		ships  bool
	}{
		{saying(paid), true},
		{failed, false},
		{saying(unpaid), false},
		{structured, true},
		{saying("not JSON"), false},
		{saying(paid), true},
		{saying(strings.Repeat("[", 99) + strings.Repeat("]", 99)), false},
	} {
		b.add(mcp.Tool{Name: "look"}, returning(step.result))
		b.call("look", `{"order": 7}`, step.result.IsError, true, "")
		b.call("ship", `{"order": 7}`, !step.ships, step.ships, "")
		b.refused("ship", `{"order": 8}`, "facts.paid")
	}
}
