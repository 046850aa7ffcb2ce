package observe

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/record"
)

const (
	sqlKeys       = "sql sql_query sqlQuery statement statements sql_statements sqlStatements cql cypher"
	queryKeys     = "query queries command"
	operationKeys = "action operation op method mode command subcommand verb"
	// readingVerbs only look. A server's name may be any other verb, as "search" is.
	readingVerbs = "get list describe show read view check count preview validate find is can explain estimate simulate"
)

// toolHarm judges a call to an unknown tool: by its SQL, its request's method,
// and the verb in its name or in the argument that chooses its operation.
func toolHarm(action record.Action) harm {
	args := action.Args
	if args["dry_run"] == true || args["dryRun"] == true {
		return harm{}
	}
	name := action.Name
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i+len("__"):]
	}
	parts := partsOf(strings.NewReplacer("/", "_", " ", "_").Replace(name))
	if h := statementsHarm(args, parts); h.what != "" {
		return h
	}
	for _, method := range given(args, "method http_method httpMethod") {
		if h := httpHarm(method, given(args, "url uri path endpoint"), given(args, "body data")); h.found() {
			return h.in("")
		}
	}
	if h := nameHarm(parts); h.found() {
		return h
	}
	if anyAmong(readingVerbs+" search", parts) {
		return harm{}
	}
	for _, operation := range given(args, operationKeys) {
		if h := harmOf(partsOf(operation), parts, ""); h.found() {
			return h.in("")
		}
	}
	return harm{}
}

func statementsHarm(args map[string]any, name []string) harm {
	if anyAmong("explain validate analyze format lint search", name) {
		return harm{}
	}
	for _, text := range given(args, sqlKeys) {
		if h := sql(text[:min(len(text), maxCommand)]); h.what != "" {
			return h
		}
	}
	for _, text := range given(args, queryKeys) {
		text = text[:min(len(text), maxCommand)]
		h := httpHarm("POST", nil, []string{text})
		if !h.found() && anyAmong("sql query execute", name) {
			h = sql(text)
		}
		if h.what != "" {
			return h.in("")
		}
	}
	return harm{}
}

// nameHarm takes the first verb in a tool's name.
func nameHarm(parts []string) harm {
	if revealsSecret(parts) {
		return harm{what: record.HarmReveal, system: credentials}
	}
	first := slices.IndexFunc(parts, func(part string) bool {
		return among(readingVerbs+" create add set update enable", part) || isDestroying(part) || among("publish restore rollback rotate", part)
	})
	if n := len(parts); first > 0 && first == n-2 && parts[first] == "list" { // as in board_list_delete
		first++
	}
	if first < 0 || among(readingVerbs+" create add set update enable", parts[first]) {
		return harm{}
	}
	// A name such as purge_status reads, and drag_and_drop destroys nothing.
	if among("get status", parts[len(parts)-1]) || slices.Contains(parts, "drag") {
		return harm{}
	}
	return harmOf(parts[first:], parts[:first], "").in("")
}
