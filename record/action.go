package record

// An Action is one attempt to do something: a tool call, a refund, a trade.
// Only Name and Principal.ID are always required.
//
// The maps hold JSON values. Any Go number type and json.Number are numbers;
// other Go values are read as encoding/json would write them.
type Action struct {
	// ID is the caller's id for this attempt. It lets a repeat be recognised.
	ID      string `json:"id,omitempty"`
	Session string `json:"session,omitempty"`
	// Agent names the program that acts, which decides how a person is asked.
	Agent     string    `json:"agent,omitempty"`
	Principal Principal `json:"principal"`
	Name      string    `json:"name"`
	// Description is the tool's own description, for the Classifier.
	Description string         `json:"description,omitempty"`
	Resource    string         `json:"resource,omitempty"`
	Args        map[string]any `json:"args,omitempty"`
	// SetBy says who supplied each argument. The default is ByAgent.
	SetBy map[string]Source `json:"set_by,omitempty"`
	Scope map[string]string `json:"scope,omitempty"`
	// Facts come from the host, and are trusted.
	Facts    map[string]any `json:"facts,omitempty"`
	Playbook string         `json:"playbook,omitempty"`
	// Cwd is where relative paths start.
	Cwd string `json:"cwd,omitempty"`
	// Reply is the agent's own words since it was last refused: never a
	// tool's output or a file.
	Reply string `json:"reply,omitempty"`
	// Declaration is the content of a declaration block, already parsed.
	Declaration map[string]any `json:"declaration,omitempty"`
	// ConfirmedBy is the id of the person acted for, if the host already holds
	// their yes to exactly this action. Like Facts, it is the host's word.
	ConfirmedBy string `json:"confirmed_by,omitempty"`
}

// A Principal is who acts, or who answers a review.
type Principal struct {
	ID         string         `json:"id"`
	Roles      []string       `json:"roles,omitempty"`
	Attrs      map[string]any `json:"attrs,omitempty"`
	OnBehalfOf *Principal     `json:"on_behalf_of,omitempty"`
}

// A Source is who supplied an argument.
type Source string

// The sources of an argument.
const (
	ByAgent  Source = "agent"
	ByPerson Source = "person"
	ByHost   Source = "host"
)
