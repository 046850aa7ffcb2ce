// Package telemetry exports a program's decisions over OTLP, as the standard
// OTEL_ variables say. A host with providers of its own needs only otelrungs.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/metric"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/ladder/otelrungs"
)

// An Exporter sends spans and metrics to a collector, or does nothing if the
// environment names none.
type Exporter struct {
	options   []ladder.Option
	shutdowns []func(context.Context) error
}

// FromEnv exports each signal that has an OTLP endpoint, or whose exporter is
// set to otlp. It fails for an exporter or a protocol that it lacks. It does not
// wait for the collector: exports that fail are logged, through OpenTelemetry's
// global error handler.
func FromEnv(ctx context.Context, logger *slog.Logger) (*Exporter, error) {
	tracesBy, err := protocolFor("TRACES")
	if err != nil {
		return nil, err
	}
	metricsBy, err := protocolFor("METRICS")
	if err != nil {
		return nil, err
	}
	x := new(Exporter)
	if tracesBy == "" && metricsBy == "" {
		return x, nil
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { logger.Warn("exporting telemetry", "error", err) }))
	if err := x.start(ctx, tracesBy, metricsBy); err != nil {
		return nil, errors.Join(fmt.Errorf("setting up telemetry: %w", err), x.Shutdown(ctx))
	}
	return x, nil
}

func (x *Exporter) start(ctx context.Context, tracesBy, metricsBy string) error {
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "rungs")), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	var traces trace.TracerProvider = tracenoop.NewTracerProvider()
	if tracesBy != "" {
		exporter, err := spanExporter(ctx, tracesBy)
		if err != nil {
			return err
		}
		provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
		traces, x.shutdowns = provider, append(x.shutdowns, provider.Shutdown)
	}
	var metrics metric.MeterProvider = metricnoop.NewMeterProvider()
	if metricsBy != "" {
		exporter, err := metricExporter(ctx, metricsBy)
		if err != nil {
			return err
		}
		provider := sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewPeriodicReader(exporter)), sdkmetric.WithResource(service))
		metrics, x.shutdowns = provider, append(x.shutdowns, provider.Shutdown)
	}
	listener, err := otelrungs.Listener(traces, metrics)
	x.options = []ladder.Option{ladder.WithListener(listener)}
	return err
}

func spanExporter(ctx context.Context, protocol string) (sdktrace.SpanExporter, error) {
	if protocol == overGRPC {
		return otlptracegrpc.New(ctx)
	}
	return otlptracehttp.New(ctx)
}

func metricExporter(ctx context.Context, protocol string) (sdkmetric.Exporter, error) {
	if protocol == overGRPC {
		return otlpmetricgrpc.New(ctx)
	}
	return otlpmetrichttp.New(ctx)
}

// Options returns what to give ladder.New: nothing, if nothing is exported.
func (x *Exporter) Options() []ladder.Option { return x.options }

// Handler puts the decisions that next makes under the span that a request's
// traceparent header names.
func (x *Exporter) Handler(next http.Handler) http.Handler {
	if x.options == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// Shutdown sends what is left, until the context ends. Call Engine.Flush first.
func (x *Exporter) Shutdown(ctx context.Context) (err error) {
	for _, shutdown := range x.shutdowns {
		err = errors.Join(err, shutdown(ctx))
	}
	return err
}
