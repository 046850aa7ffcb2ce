package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rungs/rungs/ladder/classify/internal/model"
	"github.com/rungs/rungs/record"
)

const columns = "Guesses | Right about read or not | Changing tools called `read`"

func whole(t trial) string { return t.whole }
func bare(t trial) string  { return t.bare }

// report writes the tables of docs/classifier.md, with a blank line between.
func report(trials []trial) string {
	byServer := map[string][]trial{}
	for _, t := range trials {
		byServer[t.Server] = append(byServer[t.Server], t)
	}
	servers := slices.SortedFunc(maps.Keys(byServer), func(a, b string) int {
		return cmp.Or(len(byServer[b])-len(byServer[a]), cmp.Compare(a, b))
	})
	rest := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.Server == servers[0] })

	perServer := header("Server | Tools | Guesses | Right | Called `read` | Guesses, no description | Right | Called `read`")
	for _, server := range servers {
		w, b := count(byServer[server], whole), count(byServer[server], bare)
		perServer += fmt.Sprintf("| %s | %d | %d | %d | %d of %d | %d | %d | %d |\n",
			server, w.tools, w.guesses, w.right, w.calledRead, w.changing, b.guesses, b.right, b.calledRead)
	}
	return strings.Join([]string{
		methodTable("All servers", trials),
		methodTable("Without "+servers[0], rest),
		perServer,
		deleteTable(trials),
	}, "\n")
}

func methodTable(title string, trials []trial) string {
	table := header(fmt.Sprintf("%s, %d tools | %s", title, len(trials), columns))
	for _, method := range []struct {
		name  string
		guess func(trial) string
	}{
		{"Classifier", whole},
		{"Classifier, no description", bare},
		{"Plain list of verbs", func(t trial) string { return plainVerbs(t.Name) }},
		{"The Classifier's verbs alone", func(t trial) string { return model.VerbKind(t.Name, t.Description) }},
	} {
		t := count(trials, method.guess)
		table += fmt.Sprintf("| %s | %s | %s | %s |\n",
			method.name, share(t.guesses, t.tools), share(t.right, t.guesses), share(t.calledRead, t.changing))
	}
	return table
}

// deleteTable sets guesses against the destructive hint, which training never
// sees.
func deleteTable(trials []trial) string {
	table := header("Guess | Marked destructive by its authors")
	for _, kind := range []string{record.Delete, record.Write} {
		var hinted, destructive int
		for _, t := range trials {
			if t.whole == kind && t.Destructive != nil {
				hinted++
				if *t.Destructive {
					destructive++
				}
			}
		}
		table += fmt.Sprintf("| `%s` | %s |\n", kind, share(destructive, hinted))
	}
	return table
}

func header(cells string) string {
	return "| " + cells + " |\n|" + strings.Repeat("---|", strings.Count(cells, "|")+1) + "\n"
}

func share(part, total int) string {
	if total == 0 {
		return "none"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", float64(100*part)/float64(total), part, total)
}
