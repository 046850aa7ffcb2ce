// Package otelrungs turns what an engine commits into OpenTelemetry spans and
// metrics. It links only OpenTelemetry's API: the providers are the host's.
//
// Nothing that it emits holds an argument, a fact or a reason. Metrics are
// labelled only with names from the policy, so an agent cannot add a series.
package otelrungs

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

const scope = "github.com/rungs/rungs/ladder/otelrungs"

// The default buckets suit milliseconds, and a decision may take microseconds.
var buckets = []float64{1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10}

type listener struct {
	tracer                     trace.Tracer
	decisions, events, dropped metric.Int64Counter
	duration                   metric.Float64Histogram
}

// Listener returns a listener that gives each event a span, under the span of
// the call that caused it and with the event's own start and end. It also keeps
// the metrics rungs.decisions, rungs.decision.duration, rungs.events and
// rungs.events.dropped. To do without a signal, pass its no-op provider.
func Listener(traces trace.TracerProvider, metrics metric.MeterProvider) (ladder.Listener, error) {
	if traces == nil || metrics == nil {
		return nil, errors.New("otelrungs.Listener was given a nil provider")
	}
	l, meter := listener{tracer: traces.Tracer(scope)}, metrics.Meter(scope)
	var errs [4]error
	l.decisions, errs[0] = meter.Int64Counter("rungs.decisions", metric.WithUnit("{decision}"),
		metric.WithDescription("Decisions, by verdict and by the rule that decided."))
	l.duration, errs[1] = meter.Float64Histogram("rungs.decision.duration", metric.WithUnit("s"),
		metric.WithDescription("How long a decision took, with its commit."), metric.WithExplicitBucketBoundaries(buckets...))
	l.events, errs[2] = meter.Int64Counter("rungs.events", metric.WithUnit("{event}"),
		metric.WithDescription("Reports, answers, reviews and other events that are not decisions, by kind."))
	l.dropped, errs[3] = meter.Int64Counter("rungs.events.dropped", metric.WithUnit("{event}"),
		metric.WithDescription("Decisions and events that are in no span or count, because the listener fell behind."))
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return l.listen, nil
}

func (l *listener) listen(ctx context.Context, e ladder.Event) {
	labels := labelsOf(&e)
	ctx, span := l.tracer.Start(ctx, "rungs."+string(e.Kind), trace.WithTimestamp(e.Time), trace.WithAttributes(labels...))
	if span.IsRecording() {
		span.SetAttributes(detailsOf(&e)...)
	}
	span.End(trace.WithTimestamp(e.Time.Add(e.Took)))

	zone := attribute.String("rungs.zone", e.Zone)
	if e.Kind == record.KindDecision {
		l.decisions.Add(ctx, 1, metric.WithAttributes(labels...))
		l.duration.Record(ctx, e.Took.Seconds(), metric.WithAttributes(zone, attribute.String("rungs.verdict", string(e.Verdict))))
	} else {
		l.events.Add(ctx, 1, metric.WithAttributes(append(labels, attribute.String("rungs.kind", string(e.Kind)))...))
	}
	// Adding zero starts the series, so that an alert sees its first rise.
	l.dropped.Add(ctx, int64(e.Dropped), metric.WithAttributes(zone))
}

// labelsOf returns the attributes that have few values.
func labelsOf(e *ladder.Event) []attribute.KeyValue {
	would := cmp.Or(e.Would, &record.Would{})
	return withoutEmpty(
		attribute.String("rungs.zone", e.Zone),
		attribute.String("rungs.verdict", string(e.Verdict)),
		attribute.String("rungs.next", string(e.Next)),
		attribute.String("rungs.rule", e.Rule),
		attribute.String("rungs.would.verdict", string(would.Verdict)),
		attribute.String("rungs.would.rule", would.Rule),
		attribute.String("rungs.result", e.Result),
		attribute.String("rungs.status", string(e.Status)),
	)
}

// detailsOf returns the attributes that only a span has.
func detailsOf(e *ladder.Event) []attribute.KeyValue {
	details := withoutEmpty(
		attribute.String("rungs.id", e.ID),
		attribute.String("rungs.principal", e.Principal),
		attribute.String("rungs.session", e.Session),
		attribute.String("rungs.action", e.Action),
		attribute.String("rungs.subject", e.Subject),
		attribute.String("rungs.review", e.Review),
	)
	var flags []string
	for _, flag := range e.Flags {
		flags = append(flags, string(flag))
	}
	if flags != nil {
		details = append(details, attribute.StringSlice("rungs.flags", flags))
	}
	return details
}

func withoutEmpty(attrs ...attribute.KeyValue) []attribute.KeyValue {
	return slices.DeleteFunc(attrs, func(a attribute.KeyValue) bool { return a.Value.AsString() == "" })
}
