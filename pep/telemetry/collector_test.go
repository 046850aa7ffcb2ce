package telemetry_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	metrics "go.opentelemetry.io/proto/otlp/collector/metrics/v1"
	traces "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// A collector keeps what it is sent over OTLP, as JSON.
type collector struct {
	mu       sync.Mutex
	received string
}

func (c *collector) keep(m proto.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.received += protojson.Format(m)
}

func (c *collector) text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.received
}

func (c *collector) serveHTTP(t *testing.T) (url string) {
	mux := http.NewServeMux()
	for path, kind := range map[string]proto.Message{"traces": &traces.ExportTraceServiceRequest{}, "metrics": &metrics.ExportMetricsServiceRequest{}} {
		mux.HandleFunc("POST /v1/"+path, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			request := proto.Clone(kind)
			if err := proto.Unmarshal(body, request); err != nil {
				t.Error(err)
			}
			c.keep(request)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func (c *collector) serveGRPC(t *testing.T) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	traces.RegisterTraceServiceServer(server, traceService{collector: c})
	metrics.RegisterMetricsServiceServer(server, metricService{collector: c})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return "http://" + listener.Addr().String()
}

type traceService struct {
	traces.UnimplementedTraceServiceServer
	*collector
}

func (s traceService) Export(_ context.Context, r *traces.ExportTraceServiceRequest) (*traces.ExportTraceServiceResponse, error) {
	s.keep(r)
	return &traces.ExportTraceServiceResponse{}, nil
}

type metricService struct {
	metrics.UnimplementedMetricsServiceServer
	*collector
}

func (s metricService) Export(_ context.Context, r *metrics.ExportMetricsServiceRequest) (*metrics.ExportMetricsServiceResponse, error) {
	s.keep(r)
	return &metrics.ExportMetricsServiceResponse{}, nil
}
