package telemetry_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/telemetry"
)

const (
	traceID, spanID = "sixteen bytes id", "eight by"
	secret          = "4111-1111"
)

// fromEnv runs with these OTEL_ variables and no others.
func fromEnv(t *testing.T, settings ...string) (*telemetry.Exporter, error) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, "")
		}
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv("OTEL_"+name, value)
	}
	return telemetry.FromEnv(t.Context(), slog.New(slog.NewTextHandler(t.Output(), nil)))
}

// export serves one request that makes a decision, and shuts down.
func export(t *testing.T, settings ...string) {
	x, err := fromEnv(t, settings...)
	if err != nil {
		t.Fatal(err)
	}
	policy, err := ladder.Parse([]byte("{zone: shop}"))
	if err != nil {
		t.Fatal(err)
	}
	engine, err := ladder.New(policy, append(x.Options(), ladder.WithWholeActions())...)
	if err != nil {
		t.Fatal(err)
	}
	request := httptest.NewRequest(http.MethodPost, "/", nil)
	request.Header.Set("Traceparent", fmt.Sprintf("00-%x-%x-01", traceID, spanID))
	x.Handler(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, err = engine.Decide(r.Context(), ladder.Action{Principal: ladder.Principal{ID: "agent"}, Name: "refund", Args: map[string]any{"card": secret}})
	})).ServeHTTP(httptest.NewRecorder(), request)
	if err := errors.Join(err, engine.Flush(t.Context()), x.Shutdown(t.Context())); err != nil {
		t.Fatal(err)
	}
}

func TestACollectorGetsBothSignals(t *testing.T) {
	encode := func(id string) string { return base64.StdEncoding.EncodeToString([]byte(id)) }
	for protocol, serve := range map[string]func(*collector, *testing.T) string{"": (*collector).serveHTTP, "gRPC": (*collector).serveGRPC} {
		t.Run(protocol, func(t *testing.T) {
			var c collector
			export(t, "EXPORTER_OTLP_ENDPOINT="+serve(&c, t), "EXPORTER_OTLP_PROTOCOL="+protocol, "SERVICE_NAME=gate")
			for _, want := range []string{"rungs.decision", "rungs.decisions", "rungs.decision.duration", "blocked", "gate", encode(traceID), encode(spanID)} {
				if !strings.Contains(c.text(), `"`+want+`"`) {
					t.Errorf("the collector did not get %s", want)
				}
			}
			if strings.Contains(c.text(), secret) {
				t.Error("the collector got an argument")
			}
		})
	}
}

func TestEachSignalHasItsOwnSettings(t *testing.T) {
	var onlyTraces, onlyMetrics collector
	export(t, "EXPORTER_OTLP_TRACES_ENDPOINT="+onlyTraces.serveHTTP(t)+"/v1/traces")
	export(t, "EXPORTER_OTLP_ENDPOINT="+onlyMetrics.serveGRPC(t), "EXPORTER_OTLP_METRICS_PROTOCOL=grpc", "TRACES_EXPORTER=none")
	if got := onlyTraces.text(); !strings.Contains(got, "resourceSpans") || !strings.Contains(got, `"rungs"`) || strings.Contains(got, "resourceMetrics") {
		t.Errorf("with an endpoint for traces alone: %s", got)
	}
	if got := onlyMetrics.text(); strings.Contains(got, "resourceSpans") || !strings.Contains(got, "resourceMetrics") {
		t.Errorf("with traces off: %s", got)
	}
}

func TestItIsOffUnlessAskedFor(t *testing.T) {
	endpoint := "EXPORTER_OTLP_ENDPOINT=" + new(collector).serveHTTP(t)
	for _, settings := range [][]string{
		nil, {"SERVICE_NAME=gate"}, {"EXPORTER_OTLP_PROTOCOL=http/json"}, {endpoint, "SDK_DISABLED=TRUE"},
		{endpoint, "TRACES_EXPORTER=none", "METRICS_EXPORTER=None"},
	} {
		x, err := fromEnv(t, settings...)
		if err != nil || len(x.Options()) > 0 || x.Shutdown(t.Context()) != nil {
			t.Errorf("%v: it is on, or %v", settings, err)
		}
	}
}

func TestWhatItLacksIsNamed(t *testing.T) {
	url := new(collector).serveHTTP(t)
	for setting, want := range map[string]string{
		"EXPORTER_OTLP_PROTOCOL=http/json":                             `OTEL_EXPORTER_OTLP_PROTOCOL is "http/json", but rungs exports only by http/protobuf and grpc`,
		"METRICS_EXPORTER=prometheus":                                  `OTEL_METRICS_EXPORTER is "prometheus"`,
		"EXPORTER_OTLP_ENDPOINT=" + strings.TrimPrefix(url, "http://"): "OTEL_EXPORTER_OTLP_ENDPOINT must be an http or https URL",
		"RESOURCE_ATTRIBUTES=team":                                     "OTEL_RESOURCE_ATTRIBUTES",
	} {
		if _, err := fromEnv(t, "EXPORTER_OTLP_ENDPOINT="+url, setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", setting, err, want)
		}
	}
}
