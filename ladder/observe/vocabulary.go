package observe

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// The words that the general rule knows. None of them is any one program's.
const (
	// plainVerbs destroy whatever they are said of, even in the name of a script.
	plainVerbs = "destroy drop nuke wipe obliterate dropdb flushall flushdb unpublish"
	// destroyingVerbs do when they are a subcommand.
	destroyingVerbs = plainVerbs + " delete del remove rm rmi rmr rb rmdir purge prune erase truncate terminate expunge flush clear empty " +
		"reset forget revoke deregister unregister decommission deprovision teardown undeploy uninstall unsubscribe untag yank " +
		"evict drain zap shred discard dispose unjoin unenroll undefine dismantle"
	// undoingVerbs destroy when they are said of data or its migrations.
	undoingVerbs = "down downgrade rollback revert undo redo fresh replant clean reset clear flush purge truncate delete"
	// confirmedVerbs destroy or overwrite when a flag says not to ask first.
	confirmedVerbs = "clean cleanup gc down restore expire compact reinit leave"
	confirmations  = "--force|--yes|-y|--confirm|--no-prompt|--auto-approve|--assume-yes"
	// thingNouns end a word that starts with a short verb, as in delzone.
	thingNouns = "zone user group key db table index node host all"
	// jobNouns end the name of a job, such as delete-worker.
	jobNouns     = "worker job cron cronjob task service api handler lambda"
	dataNouns    = "db database databases pg postgres mysql mongo redis sql ecto schema table tables migrate migration migrations"
	machineNouns = "instance instances vm vms vps baremetal droplet linodes"
	// powerVerbs stop a machine, whatever it is called.
	powerVerbs = "poweroff powerdown powercycle reboot deallocate"
	// loadingVerbs overwrite when a flag says to replace what is there.
	loadingVerbs = "import load restore"
	replacements = "--replace|--replace-all|--truncate|--drop|--drop-existing|--clean|--wipe"
	secretNouns  = "secret secrets token password passwords"
	showingVerbs = "get show print read reveal access export decrypt dump view cat"

	// After one of closingVerbs, all words are names, patterns or prose.
	closingVerbs = "get list ls show describe view read cat print inspect info status help man explain why find search grep query " +
		"count diff test tests lint fmt format check validate verify create add new make generate gen g init install i set put " +
		"write edit open say echo ask send post comment commit checkout switch clone pull fetch download upload import copy cp " +
		"rename mv enable translate define lookup completion top setup"
	// Some are also what is deleted, as in `check delete NAME`.
	nounVerbs = "check comment view post query import status"
	// After one of namingVerbs comes a name, but flags still count, as in `apply --prune`.
	namingVerbs = "start stop restart exec invoke trigger call serve watch tail attach connect login use select scale upgrade apply " +
		"up push consume produce subscribe listen render preview"
	// groupVerbs are nouns in some programs, so a bare verb after one counts, as in `branch delete`.
	groupVerbs = "run build deploy logs log update restore sync plan branch tag task pub sub"
	// What is done to slightNouns is local and easily undone. So is taking away
	// one of attachedNouns, though deleting it is not.
	slightNouns = "cache caches plugin plugins extension extensions toolchain completions tmp temp venv virtualenv breakpoint " +
		"breakpoints selection cookie cookies localstorage sessionstorage console clipboard screen tab highlight formatting " +
		"background whitespace duplicates unused imports stats counters zoom viewport reaction preferences bookmark"
	attachedNouns = "addon alias aliases dependency dependencies deps pkg lib npm pip composer hook hooks history label labels assignee assignees reviewer " +
		"reviewers watcher filter filters time estimate"
	messageNouns = "topic topics sns queue message messages stream channel event events vendor stub mqtt pubsub"

	// verbOptions have a subcommand as their value.
	verbOptions = "--action --op --operation --mode --command --cmd --method --request -X"
	// proseOptions have a name, a pattern or a message as their value.
	proseOptions = "-m -k -g -t -n -b -e -p -u -a --message --title --body --description --comment --note --text --subject --prompt " +
		"--name --label --tag --branch --grep --filter --pattern --match --regex --search --only --skip --exclude --include --select " +
		"--status --state --type --event --verb --reason --app --service --job --key --value --id --from --to"
)

// dependency is a version or a scoped package, as a toolchain's manager takes them.
var dependency = lazyregexp.New(`^v?\d+(\.\d+){1,2}$|^@[\w-]+/[\w.-]+$`)

// partsOf splits a word such as batch-delete, db:drop or doDelete. It gives
// nothing for what is not spelt as a subcommand, such as a path or a phrase.
func partsOf(text string) []string {
	odd := func(c rune) bool { return c > unicode.MaxASCII || !isAlphanumeric(byte(c)) && !isJoiner(c) }
	if text == "" || len(text) > 80 || strings.ContainsFunc(text, odd) {
		return nil
	}
	var spaced strings.Builder
	for i, c := range text {
		if i > 0 && unicode.IsUpper(c) && unicode.IsLower(rune(text[i-1])) {
			spaced.WriteByte('-')
		}
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.FieldsFunc(spaced.String(), isJoiner)
}

func isJoiner(c rune) bool { return c == '-' || c == '_' || c == ':' || c == '.' }

func anyAmong(list string, words []string) bool {
	for _, w := range words {
		if among(list, w) {
			return true
		}
	}
	return false
}

// isDestroying also knows a verb that is run together with its object, as in deletefile.
func isDestroying(part string) bool {
	if among(destroyingVerbs, part) {
		return true
	}
	for _, verb := range [...]string{"delete", "destroy", "remove", "purge"} {
		if object, ok := strings.CutPrefix(part, verb); ok && len(object) > 1 && !among("rs ers er able", object) {
			return true
		}
	}
	return isRunTogether(part) || endsInVerb(part)
}

// isRunTogether knows a word such as delzone or eraseall.
func isRunTogether(word string) bool {
	for verb := range strings.FieldsSeq("del rm remove " + destroyingPrefixes) {
		if object, ok := strings.CutPrefix(word, verb); ok && among(thingNouns, object) {
			return true
		}
	}
	return false
}

// endsInVerb knows a word such as ldapdelete.
func endsInVerb(word string) bool {
	for _, verb := range [...]string{"delete", "destroy", "remove", "purge", "flush", "wipe", "nuke", "erase"} {
		if start, ok := strings.CutSuffix(word, verb); ok && start != "" && !among("un no auto s", start) {
			return true
		}
	}
	return false
}

// harmOf judges the parts of one word, given the nouns before it and the word after.
func harmOf(parts, before []string, after string) harm {
	nouns := slices.Concat(before, parts)
	ofData := anyAmong(dataNouns, nouns)
	for i, part := range parts {
		switch {
		case among(closingVerbs, part) && i == 0, part == "unsubscribe" && !anyAmong(messageNouns, nouns):
			return harm{}
		case isDestroying(part) && isSlight(part, nouns, after):
			return harm{}
		case ofData && (among(undoingVerbs, part) || isDestroying(part)), part == "downgrade", part == "refresh" && anyAmong("migrate", nouns):
			return harm{what: record.HarmDestroy, system: database}
		case isDestroying(part), part == "unset" && anyAmong("secret secrets env vars variables", nouns):
			return harm{what: record.HarmDestroy}
		case part == "restore" && ofData:
			return harm{what: record.HarmOverwrite, system: database}
		case part == "down" && len(nouns) == 1 && after != "":
			return harm{what: record.HarmDestroy}
		case part == "rollback", among("rebuild reimage reinstall", part) && anyAmong("server servers "+machineNouns, nouns):
			return harm{what: record.HarmOverwrite}
		case among("stop shutdown", part) && anyAmong(machineNouns, nouns), among(powerVerbs, part) && !among(closingVerbs, after),
			among("off cycle", part) && anyAmong("power", nouns):
			return harm{what: record.HarmStop}
		case among("rotate roll regenerate", part) && anyAmong("key keys credentials "+secretNouns, nouns):
			return harm{what: record.HarmOverwrite, system: credentials}
		case part == "publish" && !anyAmong(messageNouns+" local", nouns) && !among(messageNouns, after):
			return harm{what: record.HarmPublish}
		}
	}
	return harm{}
}

// isSlight says whether the thing that a verb is said of is of no account.
func isSlight(verb string, nouns []string, after string) bool {
	object := nouns[len(nouns)-1]
	if object == verb && len(nouns) > 1 {
		object = nouns[len(nouns)-2]
	}
	ownSettings := among("clear reset", verb) && among("config settings view route optimize log logs", object)
	if len(nouns) == 1 {
		object = after
	}
	return nouns[0] == "browser" || len(nouns) == 1 && among("uninstall remove rm", verb) && dependency().MatchString(after) ||
		!among(plainVerbs, verb) && (ownSettings || among(slightNouns, object) || verb != "delete" && among(attachedNouns, object))
}

// revealsSecret judges all the parts of a subcommand, as in `secrets get` and print-access-token.
func revealsSecret(parts []string) bool {
	n := len(parts)
	if n > 2 && parts[n-1] == "value" {
		n--
	}
	if n < 2 || anyAmong("random create generate", parts) {
		return false
	}
	last, previous := parts[n-1], parts[n-2]
	return among(secretNouns, last) && anyAmong(showingVerbs, parts[:n-1]) ||
		among("secret secrets password", previous) && among(showingVerbs, last) || previous == "auth" && last == "token"
}
