package observe

import (
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

// maxArgDepth is how deep in an unknown tool's arguments paths are looked for.
const maxArgDepth = 64

var (
	pathKey = lazyregexp.New(`^(?i:(.*[_-])?((file|dir)?_?path|file(_?name)?|dir(ectory)?|folder)s?)$|[a-z](Path|File|Dir)s?$`)
	// A place is a path only if it looks like one: a source may be a branch.
	placeKey = lazyregexp.New(`^(?i:source|src|destination|dest|dst|target|input|output)$`)
	// Prose may start with a slash or be a link, and is never a resource.
	proseKey  = lazyregexp.New(`(?i)(content|text|body|message|comment|description|title|prompt|query|pattern|regex|string|password|secret|token|command|cmd)s?$`)
	rooted    = lazyregexp.New(`^(~|\.\.?)?/\S*$`)
	shellTool = lazyregexp.New(`(?i)shell|bash|terminal|process|(run|exec|execute)[_-]?(command|cmd)|(^|[_.-])(run|exec)$`)
	fileTool  = lazyregexp.New(`(?i)(move|rename|copy)[_-]?(file|dir|directory|folder)s?$`)
	moveTool  = lazyregexp.New(`(?i)(^|[_.-])(move|rename|mv)([_-]?(file|dir|directory|folder|path)s?)?$`)
)

// unknownTool leaves the kind open, on each resource that the call plainly
// names. A shell command that it plainly carries is read as well, and so
// is the file that it plainly moves away.
func (r *reader) unknownTool(action record.Action, dirs []string) {
	if action.Resource == "" {
		r.resourcesIn("", action.Args, 0, dirs)
		r.bareNames(action, dirs)
	} else if !r.resource("", action.Resource, dirs) {
		r.add(caller{}, record.Effect{Resource: action.Resource})
	}
	if len(r.effects) == 0 {
		r.add(caller{}, record.Effect{})
	}
	r.effects[0] = toolHarm(action).on(r.effects[0])
	if carriesCommand(action) {
		r.commands(action.Args, dirs)
	}
	if moveTool().MatchString(action.Name) {
		r.movedAway(action, dirs)
	}
}

// isOfFiles says whether a tool's name or another argument shows that it works on files.
func (r *reader) isOfFiles(name string) bool {
	return fileTool().MatchString(name) || slices.ContainsFunc(r.effects, func(e record.Effect) bool { return strings.HasPrefix(e.Resource, "/") })
}

// bareNames takes a source or a destination such as "notes" for a path.
func (r *reader) bareNames(action record.Action, dirs []string) {
	if !r.isOfFiles(action.Name) {
		return
	}
	to := given(action.Args, "destination dest dst to")
	if len(to) == 0 {
		to = given(action.Args, "target")
	}
	for _, text := range slices.Concat(given(action.Args, "source src from"), to) {
		if text != "" && isKnown(text) && !strings.Contains(text, "\n") && len(text) <= maxPath && !scheme().MatchString(text) {
			r.file(caller{}, record.Effect{Presumed: true}, r.toolPath(text), dirs)
		}
	}
}

func (r *reader) movedAway(action record.Action, dirs []string) {
	args, ofFiles := action.Args, r.isOfFiles(action.Name)
	for _, text := range given(args, "source sources src from path source_path sourcePath old_path oldPath") {
		if r.spend(len(text)) && (ofFiles || looksLikeFile(text)) && !scheme().MatchString(text) {
			r.file(caller{}, record.Effect{Kind: record.Read, Recursive: true, Presumed: true}, r.toolPath(text), dirs)
			r.file(caller{}, record.Effect{Kind: record.Delete, Recursive: true, Presumed: true}, r.toolPath(text), dirs)
		}
	}
}

// carriesCommand tells a shell command from others, such as an editor's "view".
func carriesCommand(action record.Action) bool {
	return slices.ContainsFunc(given(action.Args, commandKeys), func(text string) bool {
		name, _, hasArgs := strings.Cut(strings.TrimSpace(text), " ")
		return shellTool().MatchString(action.Name) || hasArgs && (lookUp(programs, name) != nil || lookUp(services, name) != nil)
	})
}

func (r *reader) resourcesIn(key string, value any, depth int, dirs []string) {
	if depth > maxArgDepth {
		r.exceed("64 levels of arguments")
		return
	}
	switch value := value.(type) {
	case string:
		r.resource(key, value, dirs)
	case []string:
		for _, member := range value {
			r.resource(key, member, dirs)
		}
	case []any:
		for _, member := range value {
			r.resourcesIn(key, member, depth+1, dirs)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			r.resourcesIn(key, value[key], depth+1, dirs)
		}
	}
}

// resource adds an effect of open kind, if text is plainly a path or an address.
func (r *reader) resource(key, text string, dirs []string) bool {
	if text == "" || len(text) > maxPath || strings.Contains(text, "\n") || !r.spend(len(text)) {
		return false
	}
	guess := record.Effect{Presumed: key != ""} // without a key, it is the action's own resource
	oneWord := !strings.ContainsAny(text, " \t")
	isAddress := scheme().MatchString(text) && !proseKey().MatchString(key)
	switch {
	case isAddress && isFileURL(text):
		r.fileURL(caller{}, guess, text)
	case isAddress && oneWord:
		r.address(caller{}, guess, text)
	case pathKey().MatchString(key),
		rooted().MatchString(text) && !proseKey().MatchString(key),
		oneWord && placeKey().MatchString(key) && looksLikeFile(text):
		r.file(caller{}, guess, r.toolPath(text), dirs)
	default:
		return false
	}
	return true
}
