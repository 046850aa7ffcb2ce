package policy_test

import (
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder/policy"
)

// withRules adds one rule for each text, which starts with its severity.
func withRules(keys string, rules ...string) string {
	text := "zone: z\n" + keys + "\npolicies:\n- id: p\n  rules:\n"
	for i, rule := range rules {
		text += "  - {id: r" + strings.Repeat("r", i) + ", statement: S., severity: " + rule + "}\n"
	}
	return text
}

func TestWhatOnlyLooksLikeASlipLoads(t *testing.T) {
	const (
		sendMail = "actions: {send_mail: {guards: [{approval: {}}]}}"
		reads    = "actions: {get_secret: {kind: read}, 'get_*': {guards: [{approval: {}}]}}"
	)
	for name, text := range map[string]string{
		"another verb":              withRules("", "allow, actions: [db_get_user, getRow]", "hard_block, actions: [db_set_user, setRow]"),
		"an opposite":               withRules("", "allow, actions: [unlock_account]", "hard_block, actions: [lock_account]"),
		"a series":                  withRules("", "allow, actions: [deploy1, abc]", "hard_block, actions: [deploy2, deploy12, abd]"),
		"a declared neighbour":      withRules("actions: {drop_users: {}}", "allow, actions: [drop_user]", "hard_block, actions: [drop_users]"),
		"both spellings":            withRules("actions: {refund: {}}", "hard_block, actions: [refund, refunds]"),
		"a ban in another case":     withRules("actions: {Bash: {}}", "allow, actions: [Edit]", "hard_block, actions: [bash, edit]"),
		"guards in another case":    withRules(sendMail, "allow, actions: [Send_Mail]"),
		"guards that a star runs":   withRules(sendMail, "allow, actions: [send_email, 'send_*']"),
		"guards with a default":     withRules("actions: {send_mail: {default: block, guards: [{approval: {}}]}}", "allow, actions: [send_email]"),
		"a write under the pattern": withRules(reads, "allow, actions: [get_and_clear]"),
		"all but the reads":         withRules("default: allow\nactions: {look: {kind: read}, '*': {guards: [{approval: {}}]}}"),
		"a kind of one's own":       withRules("actions: {a: {kind: writer}}", "hard_block, kinds: [write]", "allow, kinds: [writer]"),
		"a role for an effect":      withRules("", "hard_block, role: lead, when: resource == 'x'", "hard_block, role: lead, kinds: [write]"),
		"a role for a question":     withRules("ask: {behavior: hold}", "hard_block, role: lead, assess: Rude"),
		"an argument called kind":   withRules("", `hard_block, when: 'kind == "read" && args.kind == "Read"'`),
		"a value that is changed":   withRules("facts: {f: {type: string, values: [ab]}}", `hard_block, when: 'facts.f == "a" + "b" || "a" + "b" == facts.f || facts.f.endsWith("b")'`),
	} {
		t.Run(name, func(t *testing.T) { parse(t, text) })
	}
}

func TestSlipsInPatterns(t *testing.T) {
	refused(t, withRules("actions: {delete_user: {}}", "hard_block, actions: ['delte_*']"), `did you mean "delete_*"`)
	refused(t, withRules("actions: {'delte_*': {guards: [{approval: {}}]}}", "allow, actions: [delete_user]"), `does not guard "delete_*"`)
	refused(t, withRules("actions: {sned_mail: {guards: [{approval: {}}]}}", "allow, actions: ['send_*']"), `does not guard "send_*"`)
	refused(t, withRules("actions: {refund: {}}", "hard_block, kinds: [refund]"), "did you mean actions?")
	refused(t, withRules("", "hard_block, actions: ['!read*']"), "only * is special")
	parse(t, withRules("actions: {Delete_user: {}, users_list: {}, user_get: {}}", "hard_block, actions: ['delete*', 'delete_*', 'user_*']"))
}

func TestSlipsInConditions(t *testing.T) {
	const pay = "actions: {refund: {args: {force: {type: bool}, method: {type: string, values: [card, cash]}}}}"
	for when, want := range map[string]string{
		"action == 'refnud'":    `did you mean "refund"`,
		"action == 'delete_*'":  "no wildcard",
		"kind == 'delet'":       `did you mean "delete"`,
		"has(args.forse)":       `did you mean "force"`,
		"args.method == 'Cash'": `did you mean "cash"`,
	} {
		refused(t, withRules(pay, "hard_block, when: "+when), want)
	}
	parse(t, withRules(pay, "hard_block, when: action == 'refund' && has(args.force) && args.method == 'wire' && args.forced"))
}

func TestStringsThatNoPathMatches(t *testing.T) {
	const open, rule = "actions: {open: {args: {file: {type: path}}}}", "hard_block, actions: [open], when: "
	refused(t, withRules(open, rule+"args.file == '/etc/'"), `did you mean "/etc"`)
	refused(t, withRules(open, rule+"args.file.startsWith('~/.ssh')"), "not expanded")
	refused(t, withRules(open, "hard_block, when: args.file == '/etc/'"), `did you mean "/etc"`)
	parse(t, withRules(open, rule+"args.file.startsWith('/etc/') || args.file.endsWith('~')"))
}

func TestATypoIsFoundAmongManyNames(t *testing.T) {
	actions := "actions: {" + numbered("tool%d: {}, ", 1000) + "refund: {}}"
	refused(t, withRules(actions, "hard_block, actions: ["+numbered("other%d, ", 1000)+"refudn]"), `did you mean "refund"`)
}

func TestAnIncludedFileMayOfferMoreThanIsUsed(t *testing.T) {
	p, err := policy.Load(files(map[string]string{
		"main.yaml":    "{zone: z, include: [company.yaml]}",
		"company.yaml": "reusable: {daily: {budget: {limit: 1, window: day}}}",
	}), "main.yaml")
	if err != nil || len(p.Warnings()) != 1 {
		t.Fatalf("want one warning; got %v, %v", p, err)
	}
	parse(t, p.Text())
}

// Each of these ways to write a comparison would leave its rule off.
func TestAValueIsCheckedHoweverItIsCompared(t *testing.T) {
	const keys = "let: {env: facts.env}\nfacts: {env: {type: string, values: [prod, test]}}"
	for _, when := range []string{
		`env == "prd"`, `facts["env"] == "prd"`, `(facts.env) == "prd"`, `facts.env in [args.x, "prd"]`,
		`facts.?env.orValue("") == "prd"`, "facts.env == \"prd\" // live",
	} {
		refused(t, withRules(keys, "hard_block, when: '"+when+"'"), `facts.env is never "prd"`)
	}
	parse(t, withRules(keys, `hard_block, when: 'facts.?env.orValue("none") == "none" || env == "prod"'`))
}

// Evidence that is never drawn leaves has() false, and so its rule off.
func TestEvidenceFromAMisspeltAction(t *testing.T) {
	from := func(action string) string {
		keys := "facts: {tainted: {type: bool, about: session, evidence: [{from: '" + action + "', value: 'true'}]}}"
		return withRules(keys, "allow, actions: [read_secret, send]", "hard_block, actions: [send], when: has(facts.tainted)")
	}
	refused(t, from("read_secrt"), `did you mean "read_secret"`)
	refused(t, from("read_secret|fetch"), "only * is special")
	parse(t, from("read_secret"))
	parse(t, from("read_*"))
}
