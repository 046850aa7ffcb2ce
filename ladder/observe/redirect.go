package observe

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rungs/rungs/record"
)

func (sh *shell) redirect(redirect *syntax.Redirect) {
	var in *stream
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		body := sh.hereDocument(redirect)
		in = &stream{from: body.from, text: []byte(body.text), secret: body.secret}
	case syntax.WordHdoc:
		body := sh.single(redirect.Word, unquoted)
		in = &stream{from: body.from, text: []byte(body.text + "\n"), secret: body.secret}
	case syntax.DplIn:
		sh.scan(redirect.Word)
		in = &stream{from: []string{hole}, unread: true}
	case syntax.RdrIn:
		in = sh.open(redirect, record.Read)
	case syntax.RdrInOut:
		in = sh.open(redirect, record.Read, record.Write)
	default:
		sh.open(redirect, record.Write)
		if redirect.N == nil || redirect.N.Value == "1" {
			sh.out.unread = true // its text may or may not still arrive
		}
	}
	if in != nil && (redirect.N == nil || redirect.N.Value == "0") {
		sh.in = in
	}
}

// open adds the effects of a redirection to or from a file, and gives what can
// be read from it.
func (sh *shell) open(redirect *syntax.Redirect, kinds ...string) *stream {
	content := &stream{unread: true}
	for _, target := range sh.words([]*syntax.Word{redirect.Word}) {
		switch {
		case target.pipe != nil:
			content = target.pipe
		case target.text == "/dev/stdin":
			content = sh.in
		case redirect.Op == syntax.DplOut && strings.Trim(target.text, "0123456789-") == "":
		case socket().MatchString(target.text):
			sh.address(caller{}, record.Effect{Kind: record.Network}, socket().ReplaceAllString(target.text, "$1://$2:$3"))
		default:
			for _, kind := range kinds {
				sh.file(caller{}, record.Effect{Kind: kind, Additive: redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll}, target, sh.dirs)
			}
		}
	}
	return content
}

// hidesOutput says whether a redirection sends the standard output to a file.
func hidesOutput(redirect *syntax.Redirect) bool {
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		return (redirect.N == nil || redirect.N.Value == "1") && !among("/dev/stdout /dev/stderr /dev/tty", redirect.Word.Lit())
	}
	return false
}
