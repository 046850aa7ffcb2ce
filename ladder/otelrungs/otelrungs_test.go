package otelrungs_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/laddertest"
	"github.com/rungs/rungs/ladder/otelrungs"
	"github.com/rungs/rungs/record"
)

const shop = `
zone: shop
default: allow
facts: {cap: {type: number}}
policies:
  - id: refunds
    rules:
      - {id: cap, statement: Too much., severity: hard_block, when: args.amount > facts.cap}
  - {id: trial, mode: monitor, rules: [{id: small, statement: Too little., severity: hard_block, when: args.amount < 100}]}`

func ExampleListener() {
	policy, err := ladder.Parse([]byte("{zone: shop, default: allow}"))
	if err != nil {
		log.Fatal(err)
	}
	listener, err := otelrungs.Listener(otel.GetTracerProvider(), otel.GetMeterProvider())
	if err != nil {
		log.Fatal(err)
	}
	engine, err := ladder.New(policy, ladder.WithListener(listener))
	if err != nil {
		log.Fatal(err)
	}
	// Flush the engine before the providers are shut down.
	fmt.Println(engine.Flush(context.Background()))
	// Output: <nil>
}

type signals struct {
	listener ladder.Listener
	traces   *sdktrace.TracerProvider
	spans    *tracetest.SpanRecorder
	reader   *sdkmetric.ManualReader
}

func listen(t *testing.T) (s signals) {
	s.spans, s.reader = tracetest.NewSpanRecorder(), sdkmetric.NewManualReader()
	s.traces = sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(s.spans))
	var err error
	s.listener, err = otelrungs.Listener(s.traces, sdkmetric.NewMeterProvider(sdkmetric.WithReader(s.reader)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// series returns each series' value, or a histogram's sum.
func (s signals) series(t *testing.T) map[string]float64 {
	var collected metricdata.ResourceMetrics
	if err := s.reader.Collect(t.Context(), &collected); err != nil {
		t.Fatal(err)
	}
	values := map[string]float64{}
	for _, m := range collected.ScopeMetrics[0].Metrics {
		name := func(labels attribute.Set) string {
			return strings.ReplaceAll(m.Name+" "+labels.Encoded(attribute.DefaultEncoder()), "rungs.", "")
		}
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				values[name(point.Attributes)] = float64(point.Value)
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				values[name(point.Attributes)] = point.Sum
			}
		}
	}
	return values
}

func TestSpansAndMetrics(t *testing.T) {
	const secret = "4111-1111"
	s, start := listen(t), time.Date(2027, 1, 15, 10, 0, 0, 0, time.UTC)
	clock := laddertest.NewClock(start)
	slowCap := ladder.WithFact("cap", func(context.Context, ladder.Call) (any, error) {
		clock.Advance(time.Second)
		return 500, nil
	})
	policy, err := ladder.Parse([]byte(shop))
	if err != nil {
		t.Fatal(err)
	}
	engine, err := ladder.New(policy, slowCap, ladder.WithClock(clock), ladder.WithWholeActions(), ladder.WithListener(s.listener))
	if err != nil {
		t.Fatal(err)
	}
	ctx, caller := s.traces.Tracer("host").Start(t.Context(), "turn")
	for _, amount := range []int{900, 800, 80} {
		refund := ladder.Action{Principal: ladder.Principal{ID: "agent"}, Name: "refund", Args: map[string]any{"amount": amount, "card": secret}}
		_, err := engine.Do(ctx, refund, func(context.Context, map[string]any) (any, error) { return secret, nil })
		if _, refused := errors.AsType[*ladder.RefusedError](err); refused != (amount > 500) {
			t.Fatalf("a refund of %d: %v", amount, err)
		}
	}
	if err := engine.Flush(ctx); err != nil {
		t.Fatal(err)
	}

	var spans []string
	for _, span := range s.spans.Ended() {
		spans = append(spans, fmt.Sprint(span.Name(), " ", span.StartTime().Sub(start), " to ", span.EndTime().Sub(start)))
		attrs := attribute.NewSet(span.Attributes()...)
		if text := attrs.Encoded(attribute.DefaultEncoder()); strings.Contains(text, secret) || !attrs.HasValue("rungs.id") {
			t.Errorf("%s has the attributes %s", span.Name(), text)
		}
		if !span.Parent().Equal(caller.SpanContext()) {
			t.Errorf("%s is not under the caller's span", span.Name())
		}
	}
	if diff := cmp.Diff([]string{"rungs.decision 0s to 1s", "rungs.decision 1s to 2s", "rungs.decision 2s to 3s", "rungs.report 3s to 3s"}, spans); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[string]float64{
		"decisions next=refuse,rule=cap,verdict=blocked,zone=shop":                            2,
		"decisions next=run,verdict=allowed,would.rule=small,would.verdict=blocked,zone=shop": 1,
		"decision.duration verdict=blocked,zone=shop":                                         2,
		"decision.duration verdict=allowed,zone=shop":                                         1,
		"events kind=report,result=done,zone=shop":                                            1,
		"events.dropped zone=shop":                                                            0,
	}, s.series(t)); diff != "" {
		t.Error(diff)
	}
}

func TestDroppedEventsAreCounted(t *testing.T) {
	s := listen(t)
	s.listener(t.Context(), ladder.Event{Kind: record.KindDecision, Zone: "shop", Dropped: 7})
	if got := s.series(t)["events.dropped zone=shop"]; got != 7 {
		t.Errorf("%v dropped, want 7", got)
	}
}

func TestANilProviderIsRefused(t *testing.T) {
	if _, err := otelrungs.Listener(nil, otel.GetMeterProvider()); err == nil {
		t.Error("no error")
	}
}
