package laws

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// A zone is the model's own form of a policy. As JSON it is a policy file.
type zone struct {
	Zone      string              `json:"zone"`
	Default   string              `json:"default,omitempty"`
	Mode      string              `json:"mode,omitempty"`
	Ask       asking              `json:"ask"`
	Scope     map[string][]string `json:"scope,omitempty"`
	Targets   map[string]target   `json:"targets,omitempty"`
	Facts     map[string]fact     `json:"facts,omitempty"`
	Policies  []group             `json:"policies,omitempty"`
	Actions   map[string]declared `json:"actions,omitempty"`
	Reusable  map[string]reusable `json:"reusable,omitempty"`
	Playbooks map[string]playbook `json:"playbooks,omitempty"`
}

type asking struct {
	Behavior string `json:"behavior,omitempty"`
	Delivery string `json:"delivery,omitempty"`
}

type target struct {
	Members []string `json:"members,omitempty"`
	Roles   []string `json:"roles,omitempty"`
}

// A shape declares an argument, a form's field or a fact.
type shape struct {
	Type       string `json:"type"`
	Values     []any  `json:"values,omitempty"`
	Required   bool   `json:"required,omitempty"`
	SetBy      string `json:"set_by,omitempty"`
	Identifies bool   `json:"identifies,omitempty"`
	Volatile   bool   `json:"volatile,omitempty"`
	Sensitive  bool   `json:"sensitive,omitempty"`
}

type fact struct {
	shape
	Keep     string     `json:"keep,omitempty"`
	Ask      string     `json:"ask,omitempty"`
	About    string     `json:"about,omitempty"`
	Evidence []evidence `json:"evidence,omitempty"`
}

type evidence struct {
	From   string   `json:"from,omitempty"`
	About  string   `json:"about,omitempty"`
	When   *cond    `json:"when,omitempty"`
	Value  string   `json:"value"`
	At     string   `json:"at,omitempty"`
	MaxAge duration `json:"max_age,omitempty"`
}

// A group is what a policy file calls a policy.
type group struct {
	ID                 string `json:"id"`
	Mode               string `json:"mode,omitempty"`
	Fallback           string `json:"fallback,omitempty"`
	DeclarationsDecide bool   `json:"declarations_decide,omitempty"`
	AskBehavior        string `json:"ask_behavior,omitempty"`
	Rules              []rule `json:"rules,omitempty"`
}

type rule struct {
	ID        string   `json:"id"`
	Statement string   `json:"statement"`
	Severity  string   `json:"severity"`
	Derogable bool     `json:"derogation_allowed,omitempty"`
	Adopted   string   `json:"adopted,omitempty"`
	Role      string   `json:"role,omitempty"`
	Fallback  string   `json:"fallback,omitempty"`
	Targets   []string `json:"targets,omitempty"`
	Actions   []string `json:"actions,omitempty"`
	Kinds     []string `json:"kinds,omitempty"`
	row
	Rows   []row  `json:"rows,omitempty"`
	Assess string `json:"assess,omitempty"`
}

type row struct {
	Scope map[string][]string `json:"scope,omitempty"`
	When  *cond               `json:"when,omitempty"`
}

type declared struct {
	Kind     string           `json:"kind,omitempty"`
	Default  string           `json:"default,omitempty"`
	Resource string           `json:"resource,omitempty"`
	Args     map[string]shape `json:"args,omitempty"`
	Closed   bool             `json:"closed,omitempty"`
	Guards   []guard          `json:"guards,omitempty"`
}

type guard struct {
	Permission *permission       `json:"permission,omitempty"`
	Form       map[string]shape  `json:"form,omitempty"`
	Require    *cond             `json:"require,omitempty"`
	Policy     string            `json:"policy,omitempty"`
	Check      string            `json:"check,omitempty"`
	Update     map[string]string `json:"update,omitempty"`
	Approval   *approval         `json:"approval,omitempty"`

	When   *cond  `json:"when,omitempty"`
	Name   string `json:"name,omitempty"`
	Mode   string `json:"mode,omitempty"`
	Effect string `json:"effect,omitempty"`
	Reason string `json:"reason,omitempty"`
}

type permission struct {
	Profiles []string `json:"profiles"`
}

type approval struct {
	By   string   `json:"by,omitempty"`
	For  duration `json:"for,omitempty"`
	Role string   `json:"role,omitempty"`
}

type reusable struct {
	Require *cond   `json:"require,omitempty"`
	Budget  *budget `json:"budget,omitempty"`
	Smart   string  `json:"smart,omitempty"`
	Class   string  `json:"class,omitempty"`
	Mode    string  `json:"mode,omitempty"`
	Effect  string  `json:"effect,omitempty"`
}

type budget struct {
	Limit  any    `json:"limit"`
	Amount string `json:"amount,omitempty"`
	Per    string `json:"per,omitempty"`
	Window string `json:"window"`
}

type playbook struct {
	Tasks []task `json:"tasks"`
}

type task struct {
	ID     string   `json:"id"`
	Action string   `json:"action"`
	After  []string `json:"after,omitzero"`
	Guards []guard  `json:"guards,omitempty"`
}

// MarshalJSON leaves out the reusable policies that no guard names, which would
// not load. The model keeps them for a later revision to name.
func (z *zone) MarshalJSON() ([]byte, error) {
	type fields zone
	written := fields(*z)
	written.Reusable = map[string]reusable{}
	for _, g := range z.guards() {
		if shared, ok := z.Reusable[g.Policy]; ok {
			written.Reusable[g.Policy] = shared
		}
	}
	return json.Marshal(written)
}

func (z *zone) guards() (all []guard) {
	for _, a := range z.Actions {
		all = append(all, a.Guards...)
	}
	for _, k := range z.Playbooks["book"].Tasks {
		all = append(all, k.Guards...)
	}
	return z.inheriting(all)
}

// inheriting gives guards the mode and effect of their reusable policy, where they have none.
func (z *zone) inheriting(guards []guard) (all []guard) {
	for _, g := range guards {
		shared := z.Reusable[g.Policy]
		g.Mode, g.Effect = cmp.Or(g.Mode, shared.Mode), cmp.Or(g.Effect, shared.Effect)
		all = append(all, g)
	}
	return all
}

// questions reports whether a rule can put a question to the agent.
func (z *zone) questions(r rule) bool {
	return r.Assess != "" || slices.ContainsFunc(keys(z.Facts), func(name string) bool { return z.Facts[name].Ask != "" && r.reads("facts."+name) })
}

// entry returns what is declared of an action. Under another letter case it has
// all that restricts, and nothing that allows.
func (z *zone) entry(name string) declared {
	a := z.Actions[strings.ToLower(name)]
	if name != strings.ToLower(name) {
		a.Kind = ""
		if slices.Index(defaults, a.Default) < slices.Index(defaults, cmp.Or(z.Default, "block")) {
			a.Default = ""
		}
	}
	return a
}

// mode is the mode of something that sets own, or nothing.
func (z *zone) mode(own string) string { return cmp.Or(own, z.Mode, "enforce") }

func (r rule) rows() []row {
	if r.Rows == nil {
		return []row{r.row}
	}
	return r.Rows
}

func (r rule) reads(path string) bool {
	return slices.ContainsFunc(r.rows(), func(w row) bool { return w.When.reads(path) })
}

func (r rule) blocks() bool    { return r.Severity == "absolute_ban" || r.Severity == "hard_block" }
func (r rule) restricts() bool { return r.blocks() || r.Severity == "require_approval" }

// matches reports whether name fits a pattern in which * is any run of characters.
func matches(pattern, name string) bool {
	fits, err := path.Match(pattern, name) // no name here has a slash
	return fits && err == nil
}
