package expr

import (
	"net/url"
	"strings"
)

// These are the functions of Kubernetes's URL library, which cel-go lacks.

// parseURL takes an absolute URL or an absolute path. It gives the host one
// spelling, so that EVIL.example. cannot pass for another host than evil.example.
func parseURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme == "" && !strings.HasPrefix(text, "/") {
		return nil, false
	}
	port := ""
	if u.Port() != "" {
		port = ":" + u.Port()
	}
	u.Host = strings.ToLower(strings.TrimRight(strings.TrimSuffix(u.Host, port), ".:")) + port
	// Clients find a host in https:evil.example and in https:///evil.example, where net/url finds none.
	return u, u.Host != "" || u.Scheme != "http" && u.Scheme != "https"
}

func urlOf(r *run, n *node, args []value) value {
	if u, ok := parseURL(args[0].v.(string)); ok {
		return value{v: address{u, textLength(args[0])}}
	}
	return r.unusable(n, args)
}

func isURL(_ *run, _ *node, args []value) value {
	_, ok := parseURL(args[0].v.(string))
	return value{v: ok}
}

// An address is the value of url().
type address struct {
	*url.URL
	length int // of its text
}

// urlPart returns the overloads of a method such as getHost.
func urlPart(part func(*url.URL) string) []overload {
	read := func(_ *run, _ *node, args []value) value { return value{v: part(args[0].v.(address).URL)} }
	return []overload{method(perByte(read), toString, urlKind)}
}

func urlQuery(r *run, n *node, args []value) value {
	raw := args[0].v.(address).RawQuery
	if !r.spend(product(len(raw), builtByteCost) + product(strings.Count(raw, "&"), builtItemCost)) {
		return r.stopped()
	}
	values, err := url.ParseQuery(raw)
	if err != nil { // to drop the faulty pair would hide it from the condition
		return r.unusable(n, args)
	}
	query := make(map[string]any, len(values))
	for key, texts := range values {
		query[key] = boxed(texts)
	}
	return value{v: query}
}
