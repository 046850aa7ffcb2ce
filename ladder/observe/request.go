package observe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rungs/rungs/internal/lazyregexp"
	"github.com/rungs/rungs/record"
)

const (
	methodOptions = "-X --request --method --http-method"
	bodyOptions   = "-d --data --data-raw --data-binary --data-urlencode --json --post-data --body-data -f -F --field --raw-field --form"
	// requestVerbs destroy when they end the path of a request that changes something.
	requestVerbs = "delete destroy purge drop wipe truncate terminate flushall erase remove"
)

var (
	rpcMethod = lazyregexp.New(`^(\w+\.)+[A-Z]\w+/[A-Z]\w+$`)
	mutation  = lazyregexp.New(`\bmutation\b[^{]*\{(?:\s|\\n)*(?:\w+\s*:\s*)?(\w+)`)
	// operation is the first field of a body or a query, if it says what to do.
	operation = lazyregexp.New(`^\W*(?i:action|_?method)"?\s*[:=]\s*"?(\w+)`)
)

// requestHarm judges an HTTP request, whatever program sends it.
func (call *invocation) requestHarm() harm {
	line := call.line
	methods, bodies := line.values(methodOptions), line.values(bodyOptions)
	var addresses []string
	for i, o := range line.allOperands {
		if strings.Contains(o.text, "/") {
			addresses = append(addresses, o.text)
		}
		if i < 2 && o.after == "" && among("POST PUT PATCH", o.text) {
			methods = append(methods, o.word)
		}
		if rpcMethod().MatchString(o.text) {
			methods = append(methods, word{text: "POST"})
		}
	}
	if call.p.rest != fetch && len(methods) == 0 && !slices.Contains(line.operands.known, "api") {
		return harm{}
	}
	method := "GET"
	if len(bodies) > 0 && !line.has("-G --get") {
		method = "POST"
	}
	if len(methods) > 0 {
		method = methods[len(methods)-1].text
	}
	if startsUnknown(method) && call.p.rest == fetch {
		return harm{unreadable: true}
	}
	texts := []string{string(call.sh.in.text)}
	for _, body := range bodies {
		call.sh.spend(len(body.text))
		texts = append(texts, body.text)
	}
	return httpHarm(method, addresses, texts)
}

// httpHarm goes by the method. Many services delete by POST, so then it goes
// by the verb that ends the path, an operation's name, or SQL.
func httpHarm(method string, addresses, bodies []string) harm {
	switch strings.ToUpper(method) {
	case "DELETE":
		return harm{what: record.HarmDestroy}
	case "POST", "PUT", "PATCH":
	default:
		return harm{}
	}
	var names []string
	for _, address := range addresses {
		address, query, _ := strings.Cut(address, "?")
		if m := operation().FindStringSubmatch(query); m != nil {
			names = append(names, m[1])
		}
		if _, rest, ok := strings.Cut(strings.Trim(address[len(scheme().FindString(address)):], "/"), "/"); ok {
			names = append(names, rest[strings.LastIndex(rest, "/")+1:])
		}
	}
	for _, body := range bodies {
		if h := plainSQL(strings.TrimPrefix(strings.TrimPrefix(body, "query="), "q=")); h.found() {
			return h
		}
		for _, naming := range []*regexp.Regexp{mutation(), operation()} {
			if m := naming.FindStringSubmatch(body); m != nil {
				names = append(names, m[1])
			}
		}
	}
	for _, name := range names {
		parts := partsOf(name)
		if anyAmong(requestVerbs, parts) && harmOf(parts, nil, "").found() {
			return harm{what: record.HarmDestroy}
		}
	}
	return harm{}
}
