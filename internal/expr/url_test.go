package expr

import "testing"

func TestURLs(t *testing.T) {
	in := &Input{Args: object{
		"u": "HTTPS://good.example@Evil.Example.:8443/a b?k=1&k=2#f", "bare": "evil.example/a", "lax": "https:evil.example",
		"query": "/a?k=1;admin=1", "six": "http://[::1]:80/",
	}}
	expectOutcomes(t, NewEnv(nil), in, `
		url(args.u).getScheme() == "https" && url(args.u).getHost() == "evil.example:8443" && url(args.u).getPort() == "8443" => true
		url(args.u).getHostname() == "evil.example" && url(args.u).getEscapedPath() == "/a%20b" && url(args.u).getQuery() == {"k": ["1", "2"]} => true
		ip(url(args.six).getHostname()).isLoopback() && url("/a") == url("/a") && string(url("/a")) == "/a" => true
		isURL(args.u) && !isURL(args.bare) && !isURL(args.lax) => true
		url(args.bare).getHost() == "" => error url(args.bare) is given a value that is malformed or out of range
		has(url(args.query).getQuery().admin) => error url(args.query).getQuery() is given a value that is malformed or out of range
		cidr("10.0.0.0/8").containsIP(args.bare) => error cidr("10.0.0.0/8").containsIP(args.bare) is given a value that is malformed or out of range`)
	expectProblems(t, NewEnv(nil), InRule, `
		cidr(^"10.0.0.0").containsIP(args.ip) => "10.0.0.0" is not a CIDR range such as "10.0.0.0/8"
		ip(args.ip) ^== "::1" => ip(args.ip) == "::1" compares an IP address with a string`)
}
