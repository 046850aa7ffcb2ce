package facts

import (
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/expr"
)

// SpreadSecrecy follows sensitive values through evidence, given the arguments
// that are sensitive. A fact that is drawn from one becomes sensitive, and so
// does a value that a sensitive fact is a plain copy of; it returns the
// arguments of that sort. Call it before any other use of f.
func (f *Facts) SpreadSecrecy(sensitiveArgs []string) (copiedArgs []string) {
	sources := slices.Clone(f.fromResults)
	for _, fact := range f.byName {
		sources = append(sources, fact.fromAction...)
	}
	secret := func(path *expr.Path) bool {
		switch path.Root {
		case "args":
			return slices.Contains(sensitiveArgs, path.Name) || slices.Contains(copiedArgs, path.Name) || path.Name == "" && len(sensitiveArgs) > 0
		case "facts":
			return f.shapes[path.Name].Sensitive
		}
		return false
	}
	for spread := true; spread; {
		spread = false
		for _, s := range sources {
			paths := s.Value.Paths()
			switch reads := slices.ContainsFunc(paths, secret); {
			case reads && !s.fact.Shape.Sensitive:
				spread = f.conceal(s.fact.Name)
			case reads || !s.fact.Shape.Sensitive || len(paths) != 1 || paths[0].Text != strings.TrimSpace(s.Value.Text()):
			case paths[0].Root == "args":
				spread, copiedArgs = true, append(copiedArgs, paths[0].Name)
			case paths[0].Root == "facts":
				spread = f.conceal(paths[0].Name) || spread
			}
		}
	}
	slices.Sort(copiedArgs)
	return copiedArgs
}

func (f *Facts) conceal(name string) (declared bool) {
	fact := f.byName[name]
	if fact != nil {
		fact.Shape.Sensitive = true
		f.shapes[name] = fact.Shape
	}
	return fact != nil
}
