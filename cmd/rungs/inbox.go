package main

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/rungs/rungs/internal/directory"
	"github.com/rungs/rungs/ladder"
	"github.com/rungs/rungs/pep/inbox"
)

var inboxCommand = command{
	name: "inbox", summary: "answer reviews and read the journal in a browser",
	help: `Inbox serves the reviewers' page on this machine, over the stores of the hook and
the proxy, or over those that you name. It prints a link with a secret that is new
at each start. With -directory, reviewers sign in with their tokens instead.`,
	define: func(flags *flag.FlagSet) runFunc {
		var p localPage
		flags.StringVar(&p.listen, "listen", "127.0.0.1:8182", "the loopback `address` to listen on")
		flags.StringVar(&p.person.ID, "by", person(), "`who` answers")
		listVar(flags, &p.person.Roles, "role", "a `role` that they hold")
		flags.StringVar(&p.directory, "directory", "", "in place of -by and -role, a JSON `file` of reviewers, made by rungs token")
		return onStores(flags, p.run)
	},
}

type localPage struct {
	listen, directory string
	person            ladder.Principal
}

func (p *localPage) run(ctx context.Context, c *console, s *stores, _ []string) error {
	switch {
	case p.directory != "" && (p.person.Roles != nil || p.person.ID != person()):
		return usageError("with -directory, a reviewer's token gives their name and roles: leave out -by and -role")
	case strings.TrimSpace(p.person.ID) == "":
		return usageError("-by cannot be empty")
	}
	if zones, err := s.zones(ctx); err != nil && len(zones) == 0 {
		return err
	}
	address, err := net.ResolveTCPAddr("tcp", p.listen)
	if err != nil || !address.IP.IsLoopback() {
		return usageError("-listen must be a loopback address with a port; to serve other machines, use rungs serve")
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another port with -listen", err)
	}
	defer listener.Close()
	page, invitation, err := p.handler(inbox.Config{Zones: s.zones, URL: "http://" + listener.Addr().String() + "/", Log: c.logger()})
	if err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	c.say("%s", invitation)
	web, failed := &http.Server{Handler: page, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute}, make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A browser keeps spare connections open, which would hold up a longer wait.
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = web.Shutdown(grace)
	return web.Close()
}

func (p *localPage) handler(config inbox.Config) (_ http.Handler, invitation string, err error) {
	if p.directory != "" {
		if people, err := directory.Load(p.directory); err != nil {
			return nil, "", err
		} else if !people.HasTokens() {
			return nil, "", errors.New("nobody in the directory has a token: make one with rungs token")
		}
		// Read for each request, so that a token is good, or revoked, at once.
		config.Reviewer = func(token string) (ladder.Principal, bool) {
			people, err := directory.Load(p.directory)
			if err != nil {
				config.Log.Error("nobody can sign in", "error", err)
			}
			return people.Reviewer(token)
		}
		page, err := inbox.New(config)
		return page, "Open " + config.URL + " and sign in with your token.", err
	}
	// The secret is in the path and not in a cookie, which a browser would also
	// send to any server that an agent runs on another port.
	secret := rand.Text()
	config.URL += secret + "/"
	config.Visitor = func(*http.Request) (ladder.Principal, bool) { return p.person, true }
	invitation = "Open " + config.URL + "\nWhoever has this link can answer as " + p.person.ID + ", until you stop this command."
	if p.person.Roles == nil {
		invitation += "\nTo answer reviews that need a role, start it with -role."
	}
	page, err := inbox.New(config)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if subtle.ConstantTimeCompare([]byte(given), []byte(secret)) != 1 {
			http.Error(w, "Open the whole link that rungs inbox printed. It is new at each start.", http.StatusForbidden)
			return
		}
		page.ServeHTTP(w, r)
	}), invitation, err
}
