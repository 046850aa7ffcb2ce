package observe

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// maxVerbDepth is how many words deep a subcommand can be.
const maxVerbDepth = 6

const (
	destroyingFlags = "delete destroy drop purge wipe erase remove prune nuke revoke force-reset accept-data-loss allow-data-loss force-delete"
	// A flag that starts with one of these destroys what follows in its name.
	destroyingPrefixes = "delete destroy drop purge wipe erase"
	// These are said of files that a build makes, or of what happens later.
	idleObjects    = "on after when conflicting console debugger output outputs source empty cache caches unused"
	revealingFlags = "reveal show-token show-secret show-secrets show-password show-sensitive with-decryption"
	queryOptions   = "-c -e -q -Q --command --execute --query --sql --statement --query-string --eval --cql --stmt"
)

var (
	packageFile  = lazyregexp.New(`\.(nupkg|gem|whl|crate|snap|vsix|deb|rpm|rockspec)$`)
	keepsSecrets = lazyregexp.New(`secret|cred|vault|passw|keyring|keychain`)
)

// A subcommand is the words that an unknown program is taken to choose its work by.
type subcommand struct {
	// parts are those of its words, in order.
	parts []string
	harm  harm
	// closed means that it has a harmless verb, and named that a name may come next.
	closed, named bool
}

// verbHarm is the general rule. It goes by the verb in the place of a
// subcommand, then by a flag that is such a verb, and then by any SQL.
func (call *invocation) verbHarm(s *service) harm {
	line := call.line
	if s.reading != byVerb {
		return scriptHarm(s, line.allOperands, call.p.first == codeFile)
	}
	program := partsOf(path.Base(call.name))
	sub := subcommandOf(s, program, line.allOperands)
	if !sub.closed && len(program) > 0 && !strings.Contains(call.name, "/") && endsInVerb(strings.Join(program, "")) && !anyAmong(slightNouns, program) {
		return harm{what: record.HarmDestroy}
	}
	if sub.harm.found() {
		return sub.harm
	}
	if !sub.closed && !call.p.transfers && !anyAmong(slightNouns, sub.parts) && line.flagsDestroy(sub.parts) {
		return harm{what: record.HarmDestroy}
	}
	if h := line.objectHarm(sub.parts); h.found() {
		return h
	}
	reveals := func(o option) bool {
		return among(revealingFlags, strings.TrimLeft(o.name, "-")) && !isOff(o.value.text)
	}
	if slices.ContainsFunc(line.allOptions, reveals) || revealsSecret(slices.Concat(secretsIn(call.name), sub.parts)) {
		return harm{what: record.HarmReveal, system: credentials}
	}
	if sub.closed && sub.parts[len(sub.parts)-1] != "query" {
		return harm{}
	}
	return call.strayQueryHarm()
}

// objectHarm judges the verbs that do harm only by what they are given: a
// disk, a package, or a flag that says to replace what is there.
func (line *commandLine) objectHarm(subcommand []string) harm {
	given := func(object *regexp.Regexp) bool {
		return slices.ContainsFunc(line.allOperands, func(o operand) bool { return object.MatchString(o.text) })
	}
	switch {
	case anyAmong("format mkfs init initialize create", subcommand) && given(blockDevice()):
		return harm{what: record.HarmOverwrite, system: disk}
	case anyAmong("push upload", subcommand) && given(packageFile()):
		return harm{what: record.HarmPublish, system: registry}
	case anyAmong(loadingVerbs, subcommand) && line.hasAll(replacements):
		return harm{what: record.HarmOverwrite}
	}
	return harm{}
}

// secretsIn gives what the verbs of a program such as credstash are said of.
func secretsIn(program string) []string {
	if keepsSecrets().MatchString(program) && !strings.Contains(program, "/") {
		return []string{"secret"}
	}
	return nil
}

// subcommandOf reads operands up to the verb. The program's name counts only
// as what that is said of, as in `migrate down`.
func subcommandOf(s *service, program []string, operands []operand) subcommand {
	var sub subcommand
	var topic []string
	if anyAmong(dataNouns, program) {
		topic = []string{"db"}
	}
	depth, strays, unknown := 0, 0, false
	for i, o := range operands {
		parts, after := partsOf(o.text), ""
		if i+1 < len(operands) && operands[i+1].after == "" {
			after = operands[i+1].text
		}
		isName := looksLikeName(o, parts, depth)
		switch {
		case o.dashed || depth == maxVerbDepth:
			return sub
		case o.after != "" && (isName || isValue(o, parts, after, depth+strays)):
			continue
		case o.isBlank() && depth == 0:
			unknown = true
			continue
		case isName && (strays > 0 || sub.named || strings.ContainsAny(o.text, " \n")):
			return sub
		case isName: // an address or a file may come before the verb
			strays, sub.named = strays+1, true
			continue
		}
		isGroup := among(s.groups, o.text) || isNoun(o, parts, after, depth)
		if !isGroup && (!sub.named || len(parts) == 1 || strings.Contains(o.text, ":")) {
			sub.harm = harmOf(parts, slices.Concat(topic, sub.parts), after)
		}
		if sub.harm.found() {
			return sub
		}
		if o.after != "" && (!among(closingVerbs, parts[0]) || slices.ContainsFunc(operands[i+1:min(len(operands), i+maxVerbDepth)], isBareVerb)) {
			continue
		}
		depth, sub.parts = depth+1, append(sub.parts, parts...)
		isVerb := !isGroup && (len(parts) == 1 || !isDestroying(after)) // search-index may be a group
		sub.closed = isVerb && among(closingVerbs, parts[0])
		if sub.closed && depth == 1 && among("token password", after) {
			sub.parts = append(sub.parts, after)
		}
		if sub.closed || isVerb && among(namingVerbs, parts[0]) {
			return sub
		}
		sub.named = !isGroup && (among(groupVerbs, parts[0]) || among(closingVerbs, parts[len(parts)-1]))
	}
	// Only of a known service is it sure that the first word is a verb.
	sub.harm.unreadable = unknown && s.system != "" && !anyAmong(groupVerbs, sub.parts)
	return sub
}

// looksLikeName says whether a word is spelt as a file, a class or a phrase is. Some
// clouds spell a verb as DeleteInstance, and then go on to say which.
func looksLikeName(o operand, parts []string, depth int) bool {
	return len(parts) == 0 || extension().MatchString(o.text) && !isDestroying(parts[len(parts)-1]) ||
		isCapitalised(o.text) && (depth > 1 || len(parts) == 1 || len(o.rest) == 0)
}

// isNoun says whether what follows a word shows that any verb in it is not the
// subcommand's: `soft-delete show`, `check delete NAME`, and a lone delete-worker.
func isNoun(o operand, parts []string, next string, depth int) bool {
	if len(parts) == 1 {
		return among(nounVerbs, o.text) && next == "delete" && len(o.rest) > 1
	}
	return among("get list show describe status enable", next) || depth == 0 && len(o.rest) == 0 && among(jobNouns, parts[len(parts)-1])
}

// isValue says whether a word after an option that the table lacks is taken
// for its value. It is also read as a verb where a verb would fit: before a
// name, or first after a short option.
func isValue(o operand, parts []string, next string, wordsBefore int) bool {
	long := len(o.after) > 2
	switch {
	case among(verbOptions, o.after):
		return false
	case among(proseOptions, o.after), among(closingVerbs, next), long && len(parts) > 1:
		return true
	}
	return next == "" && (long || wordsBefore > 0) && !among(closingVerbs, parts[0])
}

func isBareVerb(o operand) bool { return o.after == "" && among(destroyingVerbs, o.text) }

// isCapitalised tells a name such as DropUsers from a verb in either case.
func isCapitalised(text string) bool {
	return 'A' <= text[0] && text[0] <= 'Z' && text != strings.ToUpper(text)
}

func (line *commandLine) flagsDestroy(subcommand []string) bool {
	return slices.ContainsFunc(line.allOptions, line.flagDestroys) ||
		anyAmong(confirmedVerbs, subcommand) && line.hasAll(confirmations) ||
		anyAmong(dataNouns, subcommand) && line.hasAll("--down") || anyAmong("down", subcommand) && line.hasAll("--volumes")
}

func (line *commandLine) flagDestroys(o option) bool {
	name := strings.TrimLeft(o.name, "-")
	verb, object, _ := strings.Cut(name, "-")
	object, _, _ = strings.Cut(object, "-")
	if !among(destroyingFlags, name) && !isRunTogether(name) && (!among(destroyingPrefixes, verb) || among(idleObjects, object)) {
		return false
	}
	return !slices.ContainsFunc(line.values(o.name), func(w word) bool { return isOff(w.text) || among(idleObjects, w.text) })
}

// scriptHarm judges the names of scripts and targets, such as db:reset.
func scriptHarm(s *service, operands []operand, afterFile bool) harm {
	if afterFile && len(operands) > 0 {
		operands = operands[1:]
	}
	for _, o := range operands {
		parts := partsOf(o.text)
		if among(s.groups, o.text) || o.after != "" && len(o.after) > 2 && among(proseOptions, o.after) {
			continue
		}
		if o.dashed || len(parts) == 1 && among(closingVerbs, parts[0]) {
			break
		}
		if len(parts) > 0 && !isCapitalised(o.text) && !anyAmong("test tests spec check lint docs dry local "+slightNouns, parts) {
			h := harmOf(parts, nil, "")
			plain := among(plainVerbs, parts[0]) && len(parts) == 1 || anyAmong("destroy nuke wipe", parts) || parts[0] == "publish"
			if h.system == database || h.found() && plain {
				return h
			}
		}
		if s.reading == byScript {
			break
		}
	}
	return harm{}
}

// strayQueryHarm reads as SQL what an unknown program is given in the usual places for it.
func (call *invocation) strayQueryHarm() harm {
	texts := call.line.values(queryOptions)
	for _, o := range call.line.allOperands {
		if !among(proseOptions, o.after) && strings.Contains(o.text, " ") {
			texts = append(texts, o.word)
		}
	}
	for _, w := range append(texts, word{text: string(call.sh.in.text)}) {
		if !call.sh.spend(len(w.text)) {
			break
		}
		if h := plainSQL(w.text); h.found() {
			return h
		}
	}
	return harm{}
}
