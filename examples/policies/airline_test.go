package policies

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// airlineData reads a file of tau-bench's recorded runs.
func airlineData(t *testing.T, name string) []byte {
	folder := os.Getenv("RUNGS_DATA")
	if folder == "" {
		t.Skip("skipped: RUNGS_DATA does not name the folder of public data")
	}
	return must(os.ReadFile(filepath.Join(folder, "airline", name)))
}

// factsRead is all that the rules on each action can read.
var factsRead = map[string][]string{
	"book_reservation":              {"user", "legs"},
	"update_reservation_flights":    {"user", "legs", "reservation"},
	"update_reservation_baggages":   {"user", "reservation"},
	"update_reservation_passengers": {"reservation"},
	"cancel_reservation":            {"reservation"},
	"send_certificate":              {"user", "trips"},
}

// Which rules each write breaks is model-labelled.
func TestAirlineWritesWithSourcesForFacts(t *testing.T) {
	writes := string(airlineData(t, "writes.jsonl"))
	for _, mode := range []string{"enforce", "monitor"} {
		t.Run(mode, func(t *testing.T) {
			var database map[string]any
			var fetched []string
			options := []ladder.Option{ladder.WithClock(laddertest.NewClock(must(time.Parse(time.RFC3339, "2024-05-15T15:00:00-05:00"))))}
			for _, name := range []string{"user", "reservation", "legs", "trips"} {
				options = append(options, ladder.WithFact(name, func(_ context.Context, call ladder.Call) (any, error) {
					if slices.Contains(fetched, name) || !slices.Contains(factsRead[call.Action.Name], name) {
						t.Errorf("%s fetched %s, after %v", call.Action.Name, name, fetched)
					}
					fetched = append(fetched, name)
					return database[name], nil
				}))
			}
			policy := must(ladder.Parse(append(must(os.ReadFile("airline.yaml")), "mode: "+mode...)))
			engine := must(ladder.New(policy, options...))

			found, fetches := 0, 0
			for line := range strings.Lines(writes) {
				var write struct {
					Action ladder.Action
					Broken []string
				}
				if err := json.Unmarshal([]byte(line), &write); err != nil {
					t.Fatal(err)
				}
				database, write.Action.Facts, fetched = write.Action.Facts, nil, nil
				d := must(engine.Decide(t.Context(), write.Action))
				blocked := d.Verdict == ladder.Blocked
				if mode == "monitor" {
					blocked = d.Would != nil && d.Would.Verdict == ladder.Blocked
				}
				cited := slices.Sorted(slices.Values(citedBy(t, d)))
				if !slices.Equal(cited, slices.Sorted(slices.Values(write.Broken))) || blocked != (cited != nil) || d.Proceed() != (mode == "monitor" || !blocked) {
					t.Errorf("%s is %s and would be %v, citing %v; it breaks %v", write.Action.Name, d.Verdict, d.Would, cited, write.Broken)
				}
				if blocked {
					found++
				}
				fetches += len(fetched)
			}
			records := len(must(engine.Journal(t.Context(), ladder.Query{Limit: 1000})).Records)
			if found != 97 || records != 250 {
				t.Errorf("%d blocked and %d records, want 97 and 250", found, records)
			}
			t.Logf("%d facts were fetched", fetches)
		})
	}
}

// citedBy returns the rules that fired, enforced or monitored. None may be undecided.
func citedBy(t *testing.T, d ladder.Decision) (rules []string) {
	r := must(d.Record.Open())
	if len(r.Undecided) > 0 {
		t.Errorf("%s in %s: undecided: %+v", r.Action, r.Session, r.Undecided)
	}
	for _, citation := range slices.Concat(r.PrecedenceTrace, r.MonitoredTrace) {
		rules = append(rules, citation.Rule)
	}
	return rules
}

type message struct {
	Content   string
	ToolCalls []struct {
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

// result is what a tool's message says, as the tool would have returned it.
func (m message) result() (result any, err error) {
	if strings.HasPrefix(m.Content, "Error") {
		return nil, errors.New(m.Content)
	}
	if json.Unmarshal([]byte(m.Content), &result) != nil {
		result = m.Content
	}
	return result, nil
}

// lookUps is airline-history.yaml in plain Go, for one conversation.
type lookUps struct{ payments, reservations map[string]any }

func (l *lookUps) broken(args map[string]any) (rules []string) {
	payments, _ := args["payment_methods"].([]any)
	if slices.ContainsFunc(append(payments, args), func(p any) bool {
		id, pays := p.(map[string]any)["payment_id"].(string)
		return pays && l.payments[id] == nil
	}) {
		rules = append(rules, "payment-shown")
	}
	if id, named := args["reservation_id"].(string); named && l.reservations[id] == nil {
		rules = append(rules, "reservation-read")
	}
	return rules
}

func TestAirlineRunsWithResultsForFacts(t *testing.T) {
	var runs []struct{ Traj []message }
	if err := json.Unmarshal(airlineData(t, "runs.json"), &runs); err != nil {
		t.Fatal(err)
	}
	engine := must(ladder.New(must(ladder.Load(os.DirFS("."), "airline-history.yaml"))))
	counts := map[string]int{}
	for session, run := range runs {
		seen := lookUps{map[string]any{}, map[string]any{}}
		for i, m := range run.Traj {
			for _, call := range m.ToolCalls {
				action := ladder.Action{Session: strconv.Itoa(session), Principal: ladder.Principal{ID: "agent"}, Name: call.Function.Name}
				if err := json.Unmarshal([]byte(call.Function.Arguments), &action.Args); err != nil {
					t.Fatal(err)
				}
				var cited, want []string
				result, failure := run.Traj[i+1].result()
				_, err := engine.Do(t.Context(), action, func(ctx context.Context, _ map[string]any) (any, error) {
					cited = slices.Sorted(slices.Values(citedBy(t, ladder.DecisionFrom(ctx))))
					return result, failure
				})
				switch details, _ := result.(map[string]any); action.Name {
				case "get_user_details":
					maps.Copy(seen.payments, details["payment_methods"].(map[string]any))
				case "get_reservation_details":
					seen.reservations[details["reservation_id"].(string)] = details
				default:
					want = seen.broken(action.Args)
				}
				if !errors.Is(err, failure) || !slices.Equal(cited, want) {
					t.Errorf("run %d, %s: %v, citing %v; it breaks %v", session, action.Name, err, cited, want)
				}
				for _, name := range append(cited, "calls") {
					counts[name]++
				}
			}
		}
	}
	if diff := cmp.Diff(map[string]int{"calls": 1164, "payment-shown": 36, "reservation-read": 4}, counts); diff != "" {
		t.Error(diff)
	}
}
