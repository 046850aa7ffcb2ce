package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/check"
	"github.com/rungs/rungs/internal/star"
	"github.com/rungs/rungs/record"
)

// lintCondition reports the slips in a condition that no declaration rules out.
func (c *checker) lintCondition(r *expression, actions []string) {
	c.lintKinds(r)
	if r.Reads("action", "") {
		c.lintActionNames(r)
	}
	if c.catalog.listsArgs(actions) {
		return
	}
	for _, path := range r.Paths() {
		if path.Root == "args" && path.Text == "args."+path.Name {
			c.lintArgument(r, path.Name, r.pointAt(path))
		}
	}
}

func (c *checker) lintActionNames(r *expression) {
	for _, compared := range r.comparisons("action") {
		name := compared.Text
		if star.IsPattern(name) {
			r.at.Inside(compared.Offset).Fault("* is no wildcard in a condition; put %s under actions, or use startsWith", check.Quote(name))
		} else if near := c.mentions.actionTypos.find(name); near != "" && !compared.Partial && !c.mentions.actionTypos.has(name) {
			r.at.Inside(compared.Offset).Slip(true, "no action %s is declared or allowed; did you mean %s? If not, declare it under actions", check.Quote(name), check.Quote(near))
		}
	}
}

// lintArgument compares an argument that may belong to any action with those
// that some action declares.
func (c *checker) lintArgument(r *expression, name string, at *check.Place) {
	values, declared := c.mentions.argValues[name]
	if !declared {
		// Without a test for its absence, a misspelt argument is missing, which blocks.
		near := c.mentions.argTypos.find(name)
		if near != "" && r.testsFor(name) {
			at.Slip(true, "no action declares args.%s; did you mean %s? If not, declare it for one", check.Clip(name, 80), check.Quote(near))
		}
		return
	}
	if c.mentions.isPath[name] {
		for _, compared := range r.comparisons("args." + name) {
			r.lintPath(compared)
		}
	}
	if len(values.names) == 0 {
		return
	}
	for _, compared := range r.comparisons("args." + name) {
		if near := values.find(compared.Text); near != "" && !compared.Partial && !values.has(compared.Text) {
			r.at.Inside(compared.Offset).Slip(true, "%s is not among the values that any action declares for args.%s%s", check.Quote(compared.Text), check.Clip(name, 80), check.DidYouMean(near))
		}
	}
}

func (r *expression) testsFor(arg string) bool {
	source := r.Text()
	tests := []string{"has(args." + arg + ")", "args.?" + arg, arg + `" in args`, arg + "' in args"}
	return slices.ContainsFunc(tests, func(test string) bool { return strings.Contains(source, test) })
}

// indexArguments gathers the arguments of all actions, and the strings that each may be.
func (r *mentions) indexArguments(doc *Document, c *catalog) {
	texts := map[string][]string{}
	r.isPath = map[string]bool{}
	for _, action := range doc.Actions {
		for name, arg := range action.Args {
			soFar, seen := r.isPath[name]
			r.isPath[name] = arg.Type == record.TypePath && (soFar || !seen)
			for _, value := range arg.Values {
				if text, ok := value.(string); ok && isPlainText(arg.Type) {
					texts[name] = append(texts[name], text)
				}
			}
		}
	}
	r.argValues = map[string]*typoIndex{}
	for name := range c.of("*").args {
		r.argValues[name] = newTypoIndex(slices.Values(texts[name]))
	}
	r.argTypos = newTypoIndex(maps.Keys(r.argValues))
}
