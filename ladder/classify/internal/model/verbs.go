package model

import "strings"

// The lists are model-labelled. Each kind has two: words that are seldom
// anything but the verb, and words that as often name a thing, as merge does
// in list_merge_requests and view does in create_view.
const (
	readVerbs wordList = " analyse analyze browse calculate compare describe detect discover " +
		"enumerate examine exists explain explore fetch find get grep inspect " +
		"introspect list lookup ls read recommend retrieve show suggest summarise " +
		"summarize validate whoami "

	readNouns wordList = " blame check count diff display download estimate lint look peek ping " +
		"preview render return scan search verify view wait watch "

	writeVerbs wordList = " abort accept acknowledge activate add allocate alter amend append apply " +
		"approve assign associate attach authorize ban buy cancel chmod chown " +
		"click configure convert cp create deactivate decline decrease decrement " +
		"demote deny detach disable disassociate disconnect dismiss dissociate " +
		"drag duplicate edit enable enroll fill grant hide increase increment " +
		"ingest init initialize insert install join keep leave make manage mark " +
		"migrate mkdir modify mutate mute mv navigate notify overwrite pause pay " +
		"persist prepend press promote publish put rebase reboot redeem register " +
		"reject rename renew reorder replace reset resize restart restore resume " +
		"retry revert rotate save sell send set shutdown stop submit subscribe " +
		"suspend synchronize toggle transform update upsert withdraw write "

	writeNouns wordList = " archive block book boot build change charge checkin checkout cherry " +
		"clone close comment commit complete confirm connect copy decrypt deploy " +
		"encrypt end finish fix flag follow fork format generate hover import " +
		"invite label launch link load lock login logout merge mount move open " +
		"order patch pin place play post protect provision pull purchase push " +
		"react record refresh refund release repair reply resolve rollback scale " +
		"schedule scroll select setup share sign stage star start store swap " +
		"swipe switch sync tag take tap test track transfer trigger type upgrade " +
		"upload use vote "

	deleteVerbs wordList = " clean cleanup clear del delete deprovision deregister destroy discard " +
		"drop erase evict expunge flush forget kill nuke prune purge remove " +
		"revoke rm rmdir shred teardown terminate trash truncate uninstall unlink " +
		"unregister wipe "

	runVerbs wordList = " eval evaluate exec execute invoke spawn "

	runNouns wordList = " call query request run "
)

const (
	// codeWords name something that can be run and can do anything.
	codeWords wordList = " api applescript arbitrary bash cli cmd code command commands cypher " +
		"expression function graphql http javascript js powershell python queries " +
		"query script sh shell sql statement terminal tool zsh "

	// languages end the name of a tool that takes such text, as in read_query.
	languages wordList = " command cypher graphql query sql "

	// codeArgs mark an argument that carries such text, anywhere in its name.
	codeArgs wordList = " argv cmd command commands cypher mutation script sql "

	// openArgs, as a whole name, let the caller choose what the tool does.
	openArgs wordList = " action code method operation statement statements "

	// alsoObjects are the readVerbs that may be what another verb acts on, as
	// in archive_list and flag_as_read.
	alsoObjects wordList = " list lookup read "

	// joiners put a second verb after the first.
	joiners wordList = " and or then "
)

// A role is what a word says about a tool, were it the tool's verb.
type role string

const (
	reads    role = "reads"
	mayRead  role = "may-read"
	writes   role = "writes"
	mayWrite role = "may-write"
	deletes  role = "deletes"
	runs     role = "runs"
	mayRun   role = "may-run"
)

func (r role) reading() bool { return r == reads || r == mayRead }
func (r role) running() bool { return r == runs || r == mayRun }
func (r role) changes() bool { return r == writes || r == deletes || r == runs }

// roleOf returns "" for a word that is not a known verb.
func roleOf(word string) role {
	switch {
	case readVerbs.has(word):
		return reads
	case readNouns.has(word):
		return mayRead
	case writeVerbs.has(word):
		return writes
	case writeNouns.has(word):
		return mayWrite
	case deleteVerbs.has(word):
		return deletes
	case runVerbs.has(word):
		return runs
	case runNouns.has(word):
		return mayRun
	}
	for _, prefix := range []string{"un", "re"} {
		stem, ok := strings.CutPrefix(word, prefix)
		if ok && (writeVerbs.has(stem) || writeNouns.has(stem) || deleteVerbs.has(stem) || stem == "run") {
			return writes
		}
	}
	return ""
}

// A verb is a known word in its plain form. The zero verb is none.
type verb struct {
	word string
	role role
}

// proseVerb also knows "lists", "fetches" and "modifies". In a name those
// are plurals.
func proseVerb(word string) verb {
	forms := []string{word}
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok {
			forms = append(forms, stem+ending[1])
		}
	}
	for _, form := range forms {
		if role := roleOf(form); role != "" {
			return verb{form, role}
		}
	}
	return verb{}
}
