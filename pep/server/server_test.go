package server

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/record"
)

var silent = slog.New(slog.DiscardHandler)

func TestItDoesNotStart(t *testing.T) {
	t.Parallel()
	directory := func(text string) func(*Config) {
		return func(c *Config) { c.Directory = write(t, c.Policy+".json", text) }
	}
	for cause, spoil := range map[string]func(*Config){
		"RUNGS_TOKEN is not set": func(c *Config) { c.Token = " \n" },
		"must differ":            func(c *Config) { c.ReviewerToken = c.Token + "\n" },
		"policy.yaml:2:1":        func(c *Config) { write(t, c.Policy, "zone: z\ncolour: allow") },
		"only with -observe":     func(c *Config) { c.Policy = "../../examples/policies/coding-agent.yaml" },
		"cannot read a key":      func(c *Config) { c.SigningKey = c.Policy + ".absent" },
		"-url":                   func(c *Config) { c.URL = "https://example.com/pdp" },
		"go together":            func(c *Config) { c.TLSKey = "key.pem" },
		"twice":                  directory(`{"ana": {}, "ana": {}}`),
		"array of strings":       directory(`{"ana": {"roles": "admin"}}`),
		"white space":            directory(`{"ana": {"roles": ["admin "]}}`),
		"only in letter case":    directory(`{"ana": {}, "Ana": {}}`),
		"spelt roles":            directory(`{"ana": {"Roles": []}}`),
		`"ana" is not an object`: directory(`{"ana": ["admin"]}`),
	} {
		c := configFor(t, "zone: z")
		spoil(&c)
		if _, err := Open(t.Context(), c, silent); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

// A preview skips these guards, so AuthZEN would permit what they refuse.
func TestNoPolicyWithAHostFunctionIsEverInForce(t *testing.T) {
	c := startShop(t)
	for _, guards := range []string{"[{check: f}]}}", "[{update: {fee: f}}]}}", "[{policy: m}]}}\nreusable: {m: {smart: f}}"} {
		write(t, c.server.config.Policy, "zone: shop\ndefault: allow\nactions: {pay: {guards: "+guards)
		_, err := Open(t.Context(), c.server.config, silent)
		for _, err := range []error{err, c.server.Reload(t.Context(), "test")} {
			if err == nil || !strings.Contains(err.Error(), "not registered") {
				t.Errorf("with %s: %v", guards, err)
			}
		}
	}
}

func TestKeysAndStateSurviveARestartAndARotation(t *testing.T) {
	t.Parallel()
	config := configFor(t, shop)
	before := start(t, config)
	held, old := before.resolve("refund", `{"amount": 300}`), before.send("", "GET /.well-known/jwks.json", "").body
	path := before.server.current.Load().engine.Store.Path
	check(t, before.server.current.Load().engine.Store.Close())

	after := start(t, config)
	after.send("", "GET /.well-known/jwks.json", "").is(200, old)
	if again := after.resolve("refund", `{"amount": 300}`); again.Review != held.Review {
		t.Errorf("the review %s became %s", held.Review, again.Review)
	}

	check(t, os.Rename(path+".signing-key", path+".old"))
	config.PublishKeys = []string{path + ".old"}
	rotated := start(t, config)
	fresh := rotated.resolve("a", `{}`).Record
	both, err := record.NewVerifier([]byte(rotated.send("", "GET /.well-known/jwks.json", "").body))
	check(t, err)
	for _, sealed := range []record.Sealed{held.Record, fresh} {
		_, err := both.VerifyRecord(sealed)
		check(t, err)
	}
	check(t, both.SetKeys([]byte(old)))
	if _, err := both.VerifyRecord(fresh); err == nil {
		t.Error("the old key still signs")
	}
}

func TestReplicasOnPostgreSQLActAsOne(t *testing.T) {
	t.Parallel()
	address := os.Getenv("RUNGS_POSTGRES")
	if address == "" && os.Getenv("RUNGS_REQUIRE_POSTGRES") == "1" {
		t.Fatal("RUNGS_REQUIRE_POSTGRES is 1, but RUNGS_POSTGRES is not set")
	} else if address == "" {
		t.Skip("PostgreSQL is not tested: RUNGS_POSTGRES is not set")
	}
	config := configFor(t, strings.Replace(shop, "zone: shop", "zone: shop-"+strings.ToLower(rand.Text()), 1))
	keys := start(t, config).server.current.Load().engine.Store.Path
	config.Store = address
	if _, err := Open(t.Context(), config, silent); err == nil || !strings.Contains(err.Error(), "-digest-key") {
		t.Errorf("without keys: %v", err)
	}
	config.SigningKey, config.DigestKey = keys+".signing-key", keys+".digest-key"
	one, other := start(t, config), start(t, config)
	review := one.resolve("refund", `{"amount": 300}`).Review
	other.review("POST /v1/reviews/"+review+"/answer", `{"by": {"id": "fin", "roles": ["finance"]}, "approve": true}`).is(200)
	wantNext(t, other.resolve("refund", `{"amount": 300}`), "run")
	wantNext(t, one.resolve("refund", `{"amount": 300}`), "wait")
}

func TestObserveAndClassify(t *testing.T) {
	t.Parallel()
	config := configFor(t, `{zone: z, default: allow, policies: [{id: p, rules: [
		{id: keep, statement: Keep it., severity: hard_block, kinds: [delete], when: "resource.startsWith('/home/ana/')"}]}]}`)
	config.Observe, config.Home, config.Classify = true, "/home/ana", true
	c := start(t, config)
	c.call("POST /v1/resolve", action("Bash", `{"command": "rm ~/a"}`)).is(200, `"next":"refuse"`)
	c.call("POST /v1/resolve", `{"principal": {"id": "a"}, "name": "delete_note", "args": {"path": "~/a"}}`).is(200, `"next":"refuse"`, "guessed_kind")
}

func TestOldRecordsAreRemoved(t *testing.T) {
	c := startShop(t)
	c.resolve("a", `{}`)
	c.server.config.Retain = time.Nanosecond
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go c.server.sweepHourly(ctx)
	eventually(t, "the sweep", func() bool { return len(parse[ladder.Page](c.call("GET /v1/consultations", "").is(200)).Records) == 0 })
}

func TestHTTPS(t *testing.T) {
	c := startShop(t)
	lender := httptest.NewTLSServer(nil) // of a certificate, and a client that trusts it
	defer lender.Close()
	config := c.server.config
	config.Listen = "127.0.0.1:0"
	config.TLSCert, config.TLSKey = writeCertificate(t, config.Policy, lender.TLS.Certificates[0])
	listener, base, err := config.openListener(silent)
	check(t, err)
	web := &http.Server{Handler: c.server.Handler(base)}
	defer web.Close()
	go func() { _ = web.Serve(listener) }()

	c.url, c.http = base, lender.Client()
	c.send("", "GET /.well-known/authzen-configuration", "").is(200, `"https://`+listener.Addr().String()+`"`)
}

func writeCertificate(t *testing.T, prefix string, c tls.Certificate) (certificate, key string) {
	der, err := x509.MarshalPKCS8PrivateKey(c.PrivateKey)
	check(t, err)
	return write(t, prefix+".crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Certificate[0]}))),
		write(t, prefix+".key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func TestAReloadLogsWhatItRemovesAndWarns(t *testing.T) {
	c := startShop(t)
	write(t, c.server.config.Policy, "zone: shop\nlet: {idle: 'true'}")
	check(t, c.server.Reload(t.Context(), "test"))
	for _, want := range []string{`removed="rule \"cap\""`, `removed="guard \"once\"`, "idle"} {
		if !strings.Contains(c.log.String(), want) {
			t.Errorf("%s is not in the log:\n%s", want, c.log)
		}
	}
}

func TestAnotherSpellingDoesNotShedTheDirectorysRoles(t *testing.T) {
	t.Parallel()
	config := configFor(t, shop)
	config.Directory = write(t, config.Policy+".json", `{"ana": {"roles": ["contractor"]}}`)
	c := start(t, config)
	for _, principal := range []string{`{"id": "Ana"}`, `{"id": "ana "}`, `{"id": "bot", "on_behalf_of": {"id": "ANA"}}`} {
		c.call("POST /v1/resolve", `{"name": "a", "principal": `+principal+`}`).is(400, `"next":"refuse"`, "in the directory")
	}
}
