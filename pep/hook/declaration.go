package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rungs/rungs/declare"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store"
)

// No event carries an agent's reply, so it declares with a shell call:
//
//	: rungs-declare TOKEN <<'END'
//	the block
//	END
//
// The hook keeps the block and refuses the call, so nothing in it ever runs.
// Without the hook, the shell's ":" would do nothing with it.
const declareWord = "rungs-declare"

// maxDeclaration is past the longest block that the engine reads.
const maxDeclaration = 80 << 10

// A token names a refused action, in few enough digits to be copied.
const tokenLength = 12

func tokenFor(digest string) string { return digest[len(digest)-tokenLength:] }

// invitation puts the engine's blank block into the call that will carry it.
func invitation(reason, token, shell string) string {
	at := max(0, strings.LastIndex(reason, "```"+declare.Tag))
	return fit(reason[:at], fmt.Sprintf(": %s %s <<'END'\n%s\nEND\n"+
		"A block in your reply or in a file is not read. Send the lines from the colon to END, filled in, "+
		"as the whole command of one %s call. You may make other calls to find the answers. "+
		"Retry the action once the answers are acknowledged.", declareWord, token, reason[at:], shell))
}

// A declaration is empty if the command strays from the one form.
type declaration struct{ token, reply string }

// declarationIn reports whether the shell command calls ": rungs-declare".
// Those words in a string, a comment or a file's text are no such call.
func declarationIn(command string) (d declaration, found bool) {
	if len(command) > maxDeclaration || !strings.Contains(command, declareWord) {
		return d, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return d, strings.HasPrefix(strings.TrimSpace(command), ": "+declareWord+" ")
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == ":" && call.Args[1].Lit() == declareWord {
			return declarationOf(file, call), true
		}
	}
	return d, false
}

func declarationOf(file *syntax.File, call *syntax.CallExpr) declaration {
	only := file.Stmts[0]
	if len(file.Stmts) != 1 || only.Cmd != call || only.Background || only.Negated ||
		len(call.Assigns) > 0 || len(call.Args) != 3 || len(only.Redirs) != 1 || only.Redirs[0].Hdoc == nil {
		return declaration{}
	}
	// Lit is empty for text that holds an expansion.
	d := declaration{token: call.Args[2].Lit(), reply: only.Redirs[0].Hdoc.Lit()}
	if len(d.token) != tokenLength || strings.Trim(d.token, "0123456789abcdef") != "" || d.reply == "" {
		return declaration{}
	}
	return d
}

// An exchange is the note on an action that was refused with questions.
type exchange struct {
	// Open means that the action has not been let through since.
	Open  bool   `json:"open"`
	Reply string `json:"reply,omitempty"`
	// Unread means that Reply is for the next attempt. After that it is only
	// for ReadBy, the attempt that had it, whose event may be sent twice.
	Unread bool   `json:"unread,omitempty"`
	ReadBy string `json:"read_by,omitempty"`
}

// keep notes a declaration for the retry, and returns what to tell the agent.
func (h *host) keep(ctx context.Context, session string, d declaration) (string, error) {
	if d.reply == "" {
		return "Nothing ran, and no answer was kept. Send the command exactly as the refusal gave it, " +
			"with only the block filled in: 'END' in quotes, no indentation, and nothing before or after it.", nil
	}
	if declare.Read(d.reply) == nil {
		return "No answer was kept: the block cannot be read. Send it again between its ```" + declare.Tag +
			" and ``` lines, with one \"name: value\" on each line.", nil
	}
	x, err := changeNote(ctx, h, noteKey("exchange", session, d.token), noteLife, func(x *exchange) bool {
		x.Reply, x.Unread = d.reply, true
		return x.Open
	})
	if !x.Open {
		return "No answer was kept: no refused action has the token " + d.token + ". Retry the action to get its questions.", err
	}
	return "Your answers are acknowledged. This call only carries them, so it was not run and need not be sent again. " +
		"Now retry the refused action unchanged, from the same folder.", err
}

// decideWithReply gives the engine what was declared for this very action.
func (h *host) decideWithReply(ctx context.Context, action ladder.Action, token string) (ladder.Decision, error) {
	x, err := readNote[exchange](ctx, h, noteKey("exchange", action.Session, token))
	if err != nil {
		return ladder.Decision{}, err
	}
	if x.Value.Unread || action.ID != "" && action.ID == x.Value.ReadBy {
		action.Reply = x.Value.Reply
	}
	d, err := h.engine.Decide(ctx, action)
	asks, ends := len(d.Questions) > 0, x.Value.Open && d.LetThrough()
	if err != nil || !asks && !ends {
		return d, err
	}
	life := noteLife
	if ends {
		life = time.Minute // as long as an attempt can be repeated
	}
	x.Value = exchange{Open: asks, Reply: action.Reply, ReadBy: action.ID}
	if err := x.save(ctx, h, life); !errors.Is(err, store.ErrConflict) {
		return d, err
	}
	return d, nil // an answer came meanwhile, and stays for the next attempt
}
