package pipeline

import "github.com/rungs/rungs/internal/rules"

// noteSpellings adds the arguments that the zone declares and its guards read.
func (z *Zone) noteSpellings() {
	for _, a := range z.Actions {
		for _, f := range a.Args {
			z.Spellings.Declare([]string{a.Name}, f.Name)
		}
		z.Spellings.Read([]string{a.Name}, a.Resource)
		z.noteSteps([]string{a.Name}, a.Steps)
	}
	for _, tasks := range z.Playbooks {
		for _, t := range tasks {
			z.noteSteps([]string{t.Action}, t.Steps)
		}
	}
}

func (z *Zone) noteSteps(actions []string, steps []*Step) {
	for _, s := range steps {
		// The shape check is enforced where the zone is, and a monitored guard must refuse nothing.
		if s.Mode == rules.Disabled || s.monitored() && !z.Monitored {
			continue
		}
		for _, f := range s.Form {
			z.Spellings.Declare(actions, f.Name)
		}
		for _, u := range s.Updates {
			z.Spellings.Declare(actions, u.Arg)
		}
		for _, x := range s.Reads {
			z.Spellings.Read(actions, x)
		}
	}
}
