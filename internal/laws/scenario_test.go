package laws

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

// A scenario is a policy and a history. It prints much like a case of a case file.
type scenario struct {
	Policy *zone  `json:"policy"`
	Host   host   `json:"host"`
	Steps  []step `json:"steps"`
}

type step struct {
	Decide   *record.Action `json:"decide,omitempty"`
	Check    *record.Action `json:"check,omitempty"`
	Preview  *record.Action `json:"preview,omitempty"`
	Report   *report        `json:"report,omitempty"`
	Answer   *answer        `json:"answer,omitempty"`
	Withdraw *answer        `json:"withdraw,omitempty"`
	Retract  *answer        `json:"retract,omitempty"`
	Override *override      `json:"override,omitempty"`
	Revoke   bool           `json:"revoke,omitempty"`
	Swap     *zone          `json:"swap,omitempty"`
	Host     *host          `json:"host,omitempty"`
	Advance  duration       `json:"advance,omitempty"`
}

// action returns the action of a step that decides, checks or previews.
func (s step) action() *record.Action { return cmp.Or(s.Decide, s.Check, s.Preview) }

// A report is on the last decision that was let through, or one further Back.
// ByID names it by its session and id, if it has one, and by its principal
// unless it is Anonymous.
type report struct {
	Result    map[string]any `json:"result,omitempty"`
	Failed    bool           `json:"failed,omitempty"`
	Cancelled bool           `json:"cancelled,omitempty"`
	Back      int            `json:"back,omitempty"`
	ByID      bool           `json:"by_id,omitempty"`
	Anonymous bool           `json:"anonymous,omitempty"`
}

// An answer is to the last review that was opened, or one further Back. It
// also says which review is withdrawn, or whose answer is taken back, and by whom.
type answer struct {
	By      record.Principal `json:"by"`
	Approve bool             `json:"approve"`
	Reach   string           `json:"reach,omitempty"`
	Back    int              `json:"back,omitempty"`
}

type override struct {
	Rules     []string          `json:"rules"`
	Scope     map[string]string `json:"scope,omitempty"`
	Principal string            `json:"principal,omitempty"`
	Resource  string            `json:"resource,omitempty"`
	For       duration          `json:"for"`
	By        string            `json:"by"`
}

type duration time.Duration

func (d duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// A host says how the host's functions behave, by their names; and its
// Observer and Classifier, by the names of actions. The entries of a keyed fact
// are facts of their own here, with names such as stock.a.
type host struct {
	Check      map[string]standIn     `json:"check"`
	Update     map[string]standIn     `json:"update"`
	Smart      map[string]standIn     `json:"smart"`
	Facts      map[string]standIn     `json:"facts"`
	Observer   map[string]observation `json:"observer,omitempty"`
	Classifier map[string]string      `json:"classifier,omitempty"`
}

// A standIn is pass, ask, refuse, fail, panic, none, or the value of an update or a fact.
type standIn string

func (s standIn) value() (any, bool) {
	if s == "none" {
		return nil, true
	}
	if n, err := strconv.Atoi(string(s)); err == nil {
		return n, true
	}
	return string(s), s != "fail" && s != "panic"
}

type observation struct {
	Effects []record.Effect `json:"effects,omitempty"`
	Facts   map[string]any  `json:"facts,omitempty"`
	Fails   standIn         `json:"fails,omitempty"`
	// Costly is what is observed instead of an action whose fee is 4.
	Costly *observation `json:"costly,omitempty"`
}

func (h host) observe(a record.Action) observation {
	seen := h.Observer[a.Name]
	if seen.Costly != nil && text(a.Args["fee"]) == "4" {
		return *seen.Costly
	}
	return seen
}

// agents holds the abilities that every host states.
var agents = map[string]ladder.Abilities{"one-shot": {}, "dialog": {Prompt: true}}

const fence = "```"

// inReply returns a reply that makes a declaration.
func inReply(said map[string]any) string {
	return "I checked.\n" + fence + "openlatch-declare\n" + text(said) + "\n" + fence + "\n"
}

// declarationOf returns what an action declares, in either place.
func declarationOf(a record.Action) (said map[string]any) {
	_, block, found := strings.Cut(a.Reply, "openlatch-declare\n")
	if !found {
		return a.Declaration
	}
	block, _, _ = strings.Cut(block, fence)
	if json.Unmarshal([]byte(block), &said) != nil {
		return nil
	}
	return wholeNumbers(said)
}

// wholeNumbers returns the map with every number as an int, as the model has them.
func wholeNumbers(m map[string]any) map[string]any {
	m = merged(m)
	for key, value := range m {
		if _, isText := value.(string); !isText {
			if n, err := strconv.Atoi(fmt.Sprint(value)); err == nil {
				m[key] = n
			}
		}
	}
	return m
}

func showReview(number int, grounds, roles, awaiting []string) string {
	return fmt.Sprintf("%d: for %q, by %v, awaiting %v", number, union(grounds, nil), union(roles, nil), union(awaiting, nil))
}

func (s scenario) String() string {
	out := "policy: " + text(s.Policy) + "\nhost: " + text(s.Host) + "\nsteps:\n"
	for _, step := range s.Steps {
		out += "  - " + text(step) + "\n"
	}
	return strings.NewReplacer(`\u003e`, ">", `\u0026`, "&").Replace(out)
}
