package state

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rungs/rungs/ladder"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAllThatItCreatesIsPrivate(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new folder")
	policy, err := ladder.Parse([]byte("zone: z"))
	check(t, err)
	engine, err := Start(t.Context(), policy, Config{Store: "sqlite:" + filepath.Join(folder, "a?b#c%41.db"), Sign: true})
	check(t, err)
	s := engine.Store
	defer s.Close()
	_, err = s.Get(t.Context(), "zone", []string{"key"})
	check(t, err)

	entries, err := os.ReadDir(folder)
	check(t, err)
	if len(entries) != 5 {
		t.Errorf("want the database, its two journals and two keys: %v", entries)
	}
	for _, suffix := range []string{"", "-wal", "-shm", ".digest-key", ".signing-key", "/.."} {
		info, err := os.Stat(filepath.Clean(s.Path + suffix))
		check(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", info.Name(), info.Mode())
		}
	}
}

func TestNoErrorQuotesAPassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			connection.Close()
		}
	}()
	host := listener.Addr().String()
	for _, address := range []string{
		"postgres://me:otter@" + host + "/db",
		"postgresql://" + host + "/db?password=otter",
		"postgres://" + host + "/db?password=otter&sslmode=maybe",
		"postgres://me:otter%zz@" + host + "/db",
		"postgres://me:otter@otter@" + host + "/db",
		"postgres://" + host + "/otter@" + host + "/db",
		"postgres:me:otter@" + host,
		"mysql://me:otter@" + host,
		"password=otter",
		"sqlite:",
	} {
		if _, err := open(t.Context(), address); err == nil || strings.Contains(err.Error(), "otter") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestThoseWhoStartTogetherGetOneKey(t *testing.T) {
	folder, keys := t.TempDir(), make([][]byte, 8)
	var group sync.WaitGroup
	for i := range keys {
		group.Go(func() {
			c, _ := InFolder(folder)
			keys[i], _ = ReadDigestKey(c.DigestKey)
		})
	}
	group.Wait()
	for _, key := range keys {
		if len(key) < 32 || !bytes.Equal(key, keys[0]) {
			t.Fatalf("the keys are %q", keys)
		}
	}
}

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	check(t, createOnce(path, newSigningKey))
	key, err := ReadSigningKey(path)
	check(t, err)
	save := func(text string) {
		check(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
	}
	block := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}

	sec1, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	save(block("EC PARAMETERS", []byte{6}) + block("EC PRIVATE KEY", sec1))
	if read, err := ReadSigningKey(path); err != nil || !read.Equal(key) {
		t.Errorf("a key from openssl ecparam: %v", err)
	}

	public, err := x509.MarshalPKIXPublicKey(key.Public())
	check(t, err)
	save(block("PUBLIC KEY", public))
	if _, read, err := ReadKeyPair(path); err != nil || !read.Equal(key.Public()) {
		t.Errorf("a public key: %v", err)
	}
	if _, err := ReadSigningKey(path); err == nil {
		t.Error("a public key was taken for a private one")
	}

	save("0123456789abcdef\n")
	if read, err := ReadDigestKey(path); err != nil || string(read) != "0123456789abcdef" {
		t.Errorf("the digest key is %q: %v", read, err)
	}
	save("short\n")
	if _, err := ReadDigestKey(path); err == nil {
		t.Error("a short key was taken")
	}
}
