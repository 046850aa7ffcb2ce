package observe

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/rungs/rungs/internal/lazyregexp"
)

// simpleFormat has no widths, with which a short format could print a great deal.
var simpleFormat = lazyregexp.New(`^([^%]|%[sbd%])*$`)

// print adds what the program prints to the shell's output.
func (call *invocation) print(args []word) {
	sh, out, line := &call.sh, call.sh.out, call.line
	prints := call.p.prints
	fromInput := !slices.ContainsFunc(call.uses, func(u use) bool { return u.role == read && u.text != "-" })
	changes := func(o option) bool {
		return o.role != workIn && !among(call.p.plain, o.name) && !isNumber(strings.TrimPrefix(o.name, "-"))
	}
	if prints != arguments && call.p.plain != "*" && (line.flags.partial || slices.ContainsFunc(line.options, changes)) {
		prints = 0
	}
	text, known := "", true
	switch {
	case prints == arguments:
		text, known = echoed(args)
	case prints == formatted:
		text, known = sh.formatted(line.plainWords())
	case prints == input && fromInput, prints == someLines && fromInput && len(sh.in.text) == 0:
		text, known = string(sh.in.text), !sh.in.unread
		if sh.spend(len(sh.in.names) * stepCost) {
			out.names = append(out.names, sh.in.names...)
		}
	case prints == folderName:
		text = sh.value("PWD").text + "\n"
	case prints == tempName:
		text = call.tempName() + "\n"
	case prints == oneName:
		text = someName.text + "\n"
	case (prints == lastPart || prints == leadingParts) && len(line.words) > 0:
		text = partOf(line.plainWords(), prints) + "\n"
	case prints >= listing:
		names := call.listed()
		if sh.spend(len(names) * stepCost) {
			out.names = append(out.names, names...)
		}
	case prints == refName && line.namesRevisions():
		text = revision + "\n"
	default:
		known = false
	}
	if prints == arguments || prints == formatted {
		out.from = union(out.from, joined(args).from)
	}
	if fromInput {
		out.leaks = append(out.leaks, call.passedOn()...)
	}
	out.unread = out.unread || !known
	if sh.spend(len(text)) {
		out.text = append(out.text, text...)
	}
}

func echoed(args []word) (string, bool) {
	flags := ""
	for len(args) > 0 && isFlag(args[0].text) && strings.Trim(args[0].text[1:], "neE") == "" {
		flags, args = flags+args[0].text[1:], args[1:]
	}
	text := joined(args).text
	if !strings.Contains(flags, "n") {
		text += "\n"
	}
	if !strings.Contains(text, `\`) {
		return text, true
	}
	// Shells differ on whether a plain echo reads escapes. Reading them shows more.
	text, _, err := expand.Format(&expand.Config{}, "%b", []string{text})
	return text, err == nil && strings.Contains(flags, "e")
}

func (r *reader) formatted(words []word) (string, bool) {
	if len(words) == 0 || !simpleFormat().MatchString(words[0].text) {
		return "", false
	}
	var values []string
	for _, w := range words[1:] {
		values = append(values, w.text)
	}
	var all strings.Builder
	for r.spend(stepCost + len(words[0].text)) { // the format is used again for further values
		text, used, err := expand.Format(&expand.Config{}, words[0].text, values)
		if err != nil {
			break
		}
		all.WriteString(text)
		if values = values[used:]; used == 0 || len(values) == 0 {
			return all.String(), true
		}
	}
	return "", false
}
