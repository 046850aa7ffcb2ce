package telemetry

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"
)

// The protocols of OTLP that can be chosen.
const (
	overHTTP = "http/protobuf"
	overGRPC = "grpc"
)

// protocolFor returns how a signal, TRACES or METRICS, is exported, or "" if it
// is not. The SDK reads the other variables itself.
func protocolFor(signal string) (string, error) {
	if word("OTEL_SDK_DISABLED") == "true" {
		return "", nil
	}
	endpointName, protocolName := narrowest(signal, "ENDPOINT"), narrowest(signal, "PROTOCOL")
	endpoint, exporterName := strings.TrimSpace(os.Getenv(endpointName)), "OTEL_"+signal+"_EXPORTER"
	switch exporter := word(exporterName); {
	case exporter == "none", exporter == "" && endpoint == "":
		return "", nil
	case exporter != "" && exporter != "otlp":
		return "", fmt.Errorf("%s is %q, but rungs has only otlp and none", exporterName, exporter)
	}
	// The SDK would pass over such an address, and export to its default or nowhere.
	if u, err := url.Parse(endpoint); endpoint != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return "", fmt.Errorf("%s must be an http or https URL, such as http://localhost:4318", endpointName)
	}
	protocol := cmp.Or(word(protocolName), overHTTP)
	if protocol != overHTTP && protocol != overGRPC {
		return "", fmt.Errorf("%s is %q, but rungs exports only by %s and %s", protocolName, protocol, overHTTP, overGRPC)
	}
	return protocol, nil
}

// narrowest names the signal's own variable if it is set, and otherwise the shared one.
func narrowest(signal, setting string) string {
	if own := "OTEL_EXPORTER_OTLP_" + signal + "_" + setting; word(own) != "" {
		return own
	}
	return "OTEL_EXPORTER_OTLP_" + setting
}

func word(name string) string { return strings.ToLower(strings.TrimSpace(os.Getenv(name))) }
