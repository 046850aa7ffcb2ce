package observe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// filters print their input, or enough of it. Any other program is taken to use it up.
const filters = "cat tee tac sort uniq head tail less more bat nl column fold tr rev xxd strings base64 jq yq " +
	"grep egrep fgrep rg sed awk gawk cut xargs"

var (
	secretName = lazyregexp.New(`(SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|APIKEY|_KEY|_PASS|_PWD|_PAT|_DSN|_AUTH|SECRET_KEY_BASE|` +
		`CONNECTION_STRING|(DATABASE|DB|POSTGRES|MYSQL|REDIS|MONGO|MONGODB|AMQP|WEBHOOK)_UR[LI])$`)
	openName = lazyregexp.New(`PUBLIC|PUBLISHABLE|(CACHE|SORT|PRIMARY|PARTITION|OBJECT|S3|ISSUE|PROJECT)_KEY$`)
	// secretTopic is a search that picks secrets out of the environment.
	secretTopic = lazyregexp.New(`(?i)key|token|secret|pass|cred|auth|api|aws|azure|openai|anthropic|gemini|stripe|github|gh_|slack|` +
		`twilio|vault|database|db_|postgres|^\W*pg|mysql|redis|mongo|supabase|^[.=*^]*$`)
)

// A leak is a secret on its way through pipes. It is a harm only if it reaches
// the call's own output, which the agent and its transcript see.
type leak struct {
	harm
	// effect is the index of the command that printed it.
	effect int
}

func isSecretName(name string) bool {
	return name == strings.ToUpper(name) && secretName().MatchString(name) && !openName().MatchString(name)
}

// reveal marks the commands whose secrets reached out.
func (r *reader) reveal(out *stream) {
	for _, l := range out.leaks {
		if e := &r.effects[l.effect]; e.Harm == "" {
			*e = l.on(*e)
		}
	}
}

// printsSecret judges the commands that print variables.
func (call *invocation) printsSecret() harm {
	line, name := call.line, path.Base(call.name)
	if !among("echo printf cat printenv env set export declare typeset", name) || line.has("--help --version") {
		return harm{}
	}
	named := name != "echo" && name != "cat" && slices.ContainsFunc(line.words, func(w operand) bool {
		return call.sh.value(w.text).secret != "" || isSecretName(strings.ToUpper(w.text))
	})
	bare := len(line.words) == 0
	onlySets := !slices.ContainsFunc(line.words, func(w operand) bool { return !isAssignment(w.text) })
	h := harm{what: record.HarmReveal, system: environment}
	switch {
	case name == "echo", name == "printf" && !line.has("-v"):
		h.system = joined(line.plainWords()).secret
	case name == "cat" && bare:
		h.system = call.sh.in.secret
	case name == "printenv" && named, among("declare typeset", name) && named && line.has("-p"):
	case name == "env" && onlySets && !line.has("-i --ignore-environment -S"), name == "printenv" && bare, name == "set" && bare && len(line.options) == 0 && line.afterDashes < 0,
		among("export declare typeset", name) && bare && !line.has("-f -F"):
		h.whole = true
	default:
		return harm{}
	}
	if h.system == "" {
		return harm{}
	}
	return h
}

// passedOn gives the leaks in the program's input that are still in its output.
func (call *invocation) passedOn() []leak {
	line, name, leaks := call.line, path.Base(call.name), call.sh.in.leaks
	if len(leaks) == 0 || !among(filters, name) || !call.sh.spend(len(leaks)*stepCost) {
		return nil
	}
	given := joined(slices.Concat(line.plainWords(), line.values("-e -d -F --delimiter"))).text
	searches := strings.HasSuffix(name, "grep") || name == "rg"
	switch {
	case searches && (line.has("-c -q -l --count --quiet") || line.has("-o") && !strings.Contains(given, "=.")),
		name == "head" && line.has("-c"), name == "cut" && line.has("-c -f=1"), name == "jq" && strings.Contains(given, "keys"),
		name == "sed" && strings.Contains(given, "=."), strings.HasSuffix(name, "awk") && strings.Contains(given, "$1") && !strings.Contains(given, "$2"):
		return nil // the usual ways to show the names and not the values
	case searches && !line.has("-v") && !secretTopic().MatchString(cmp.Or(given, ".")):
		return slices.DeleteFunc(slices.Clone(leaks), func(l leak) bool { return l.whole })
	}
	return leaks
}
