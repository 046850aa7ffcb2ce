package sqlstore_test

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/store/sqlstore"
)

// workerVariable holds a database, and makes the test program a worker on it.
const workerVariable = "RUNGS_STORETEST_WORKER"

func TestMain(m *testing.M) {
	for variable, serve := range map[string]func(context.Context, string) error{workerVariable: work, loaderVariable: serveLoad} {
		if target := os.Getenv(variable); target != "" {
			if err := serve(context.Background(), target); err != nil {
				fmt.Fprintln(os.Stderr, err)
				os.Exit(1)
			}
			return
		}
	}
	if os.Getenv("RUNGS_POSTGRES") == "" {
		fmt.Println("PostgreSQL is not tested: RUNGS_POSTGRES is not set")
	}
	m.Run()
}

// A job is the actions that a worker decides, in order, so many times over. With
// several callers each does so, and their commits go in groups.
type job struct {
	Actions []ladder.Action
	Rounds  int
	Callers int
}

// A result is a decision that has returned. The first has no ID, and says that
// the worker is ready for its job.
type result struct {
	ID      string
	Action  int
	Proceed bool
}

func work(ctx context.Context, target string) error {
	var d database
	if err := json.Unmarshal([]byte(target), &d); err != nil {
		return err
	}
	db, err := sql.Open(d.Driver, d.Source)
	if err != nil {
		return err
	}
	defer db.Close()
	s, err := sqlstore.New(ctx, db)
	if err != nil {
		return err
	}
	engine, err := newEngine(shop, s)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(os.Stdout).Encode(result{}); err != nil {
		return err
	}
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	var callers sync.WaitGroup
	errs := make([]error, j.Callers)
	for i := range errs {
		callers.Go(func() { errs[i] = j.do(ctx, engine) })
	}
	callers.Wait()
	return errors.Join(errs...)
}

func (j job) do(ctx context.Context, engine *ladder.Engine) error {
	results := json.NewEncoder(os.Stdout) // which writes each line at once
	for n := range j.Rounds * len(j.Actions) {
		i := n % len(j.Actions)
		decision, err := engine.Decide(ctx, j.Actions[i])
		if err != nil {
			return err
		}
		if err := results.Encode(result{decision.ID, i, decision.Proceed()}); err != nil {
			return err
		}
	}
	return nil
}

// A worker is another process, with its own engine.
type worker struct {
	*exec.Cmd
	in      io.Writer
	out     *bufio.Scanner
	stderr  strings.Builder
	results []result
}

func startWorker(t *testing.T, d database) *worker {
	program, err := os.Executable()
	check(t, err)
	target, err := json.Marshal(d)
	check(t, err)
	w := &worker{Cmd: exec.CommandContext(t.Context(), program)}
	w.Env = append(os.Environ(), workerVariable+"="+string(target), "GORACE=atexit_sleep_ms=0")
	w.Stderr = &w.stderr
	w.in, err = w.StdinPipe()
	check(t, err)
	out, err := w.StdoutPipe()
	check(t, err)
	w.out = bufio.NewScanner(out)
	check(t, w.Start())
	return w
}

func (w *worker) give(t *testing.T, j job) { check(t, json.NewEncoder(w.in).Encode(j)) }

// read takes in the worker's next line, if it has one.
func (w *worker) read(t *testing.T) bool {
	if !w.out.Scan() {
		return false
	}
	var r result
	if check(t, json.Unmarshal(w.out.Bytes(), &r)); r.ID != "" {
		w.results = append(w.results, r)
	}
	return true
}

func (w *worker) await(t *testing.T) {
	if !w.read(t) {
		t.Fatalf("the worker ended early: %v: %s", w.Wait(), &w.stderr)
	}
}

// finish reads the rest of the worker's results, and returns how it ended.
func (w *worker) finish(t *testing.T) error {
	for more := true; more; {
		more = w.read(t)
	}
	ended := w.Wait()
	if w.stderr.Len() > 0 {
		t.Fatalf("the worker failed: %s", &w.stderr)
	}
	return ended
}
