package main

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/open-policy-agent/opa/v1/plugins"
	"github.com/open-policy-agent/opa/v1/plugins/logs"
	"github.com/open-policy-agent/opa/v1/sdk"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
)

// loggingOPA decides through OPA's SDK, with its decision log on. Like the
// default store, the log keeps the last 10,000 decisions in memory, as JSON. It
// stops with ctx, so that its heap does not weigh on what is measured next.
func loggingOPA(ctx context.Context, w workload) decider {
	store, log := inmem.New(), &memoryLog{kept: make([][]byte, 10_000)}
	must(0, storage.Txn(ctx, store, storage.WriteParams, func(txn storage.Transaction) error {
		return store.UpsertPolicy(ctx, txn, "bench.rego", []byte(opaSource(w)))
	}))
	opa := must(sdk.New(ctx, sdk.Options{
		Config: strings.NewReader(`{"decision_logs": {"plugin": "memory"}, "plugins": {"memory": {}}}`),
		Store:  store, Plugins: map[string]plugins.Factory{"memory": log},
	}))
	context.AfterFunc(ctx, func() { opa.Stop(context.WithoutCancel(ctx)) })
	var inputs []map[string]any
	for _, q := range w.requests {
		inputs = append(inputs, opaInput(q))
	}
	return func(i int) bool {
		logged := log.count
		result := must(opa.Decision(ctx, sdk.DecisionOptions{Path: "bench/allow", Input: inputs[i]}))
		if log.count != logged+1 {
			panic("OPA did not log the decision")
		}
		return result.Result == true
	}
}

// A memoryLog is a plugin that takes OPA's decision log, and its own factory.
type memoryLog struct {
	manager *plugins.Manager
	kept    [][]byte
	count   int
}

func (l *memoryLog) Log(_ context.Context, event logs.EventV1) (err error) {
	l.kept[l.count%len(l.kept)], err = json.Marshal(event)
	l.count++
	return err
}

func (l *memoryLog) New(manager *plugins.Manager, _ any) plugins.Plugin {
	l.manager = manager
	return l
}

func (l *memoryLog) Start(context.Context) error {
	l.manager.UpdatePluginStatus("memory", &plugins.Status{State: plugins.StateOK})
	return nil
}

func (*memoryLog) Validate(*plugins.Manager, []byte) (any, error) { return nil, nil }
func (*memoryLog) Stop(context.Context)                           {}
func (*memoryLog) Reconfigure(context.Context, any)               {}
