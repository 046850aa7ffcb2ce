package disk

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// write saves a file at the time of the test's own clock.
func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, time.Now(), time.Now())); err != nil {
		t.Error(err)
	}
}

func inFolder(t *testing.T, test func(*testing.T)) {
	t.Chdir(t.TempDir())
	synctest.Test(t, test)
}

func TestIncludesReachParentFoldersAndFaultsNameRealPaths(t *testing.T) {
	inFolder(t, func(t *testing.T) {
		write(t, "company.yaml", "zone: company\nlet: {shared: '1 < 2'}")
		write(t, "wrong.yaml", "zone: company\ncolour: allow")
		write(t, "shop/good.yaml", "zone: shop\ninclude: [../company.yaml]\nlet: {idle: 'true'}")
		write(t, "shop/bad.yaml", "zone: shop\ninclude: [../wrong.yaml]")
		loaded, err := LoadPolicy(t.Context(), "shop/good.yaml")
		if err != nil || !strings.HasPrefix(strings.Join(Warnings(loaded), "\n"), "shop/good.yaml:3: ") || !strings.Contains(loaded.Text(), "shared") {
			t.Errorf("want the include, and a warning: %v", err)
		}
		for name, want := range map[string]string{"shop/bad.yaml": "wrong.yaml:2:1", "shop/absent.yaml": "absent.yaml: no such file"} {
			if _, err := LoadPolicy(t.Context(), name); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), root) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

func TestAHalfWrittenFileIsNotLoaded(t *testing.T) {
	const block = "policies: [{id: p, rules: [{id: never, statement: No., severity: hard_block}]}]\n"
	for _, slow := range []string{"p.yaml", "included.yaml"} {
		for _, lead := range []string{"", "# half\n", "let: {"} {
			inFolder(t, func(t *testing.T) {
				files := map[string]string{"p.yaml": "zone: z\ndefault: allow\ninclude: [included.yaml]\n", "included.yaml": "zone: y\n"}
				for name, text := range files {
					write(t, name, text)
				}
				time.Sleep(time.Hour)
				write(t, slow, files[slow]+lead)
				go func() {
					for _, more := range []string{"\n", "\n\n", block} {
						time.Sleep(quiet * 3 / 4)
						write(t, slow, files[slow]+more)
					}
				}()
				if loaded, err := LoadPolicy(t.Context(), "p.yaml"); err != nil || !strings.Contains(loaded.Text(), "never") {
					t.Errorf("%s was taken for whole: %v", slow, err)
				}
			})
		}
	}
}

func TestAnOldFileCostsNoWait(t *testing.T) {
	inFolder(t, func(t *testing.T) {
		write(t, "p.yaml", "zone: z")
		time.Sleep(quiet)
		began := time.Now()
		if _, err := LoadPolicy(t.Context(), "p.yaml"); err != nil || time.Since(began) > 0 {
			t.Errorf("it waited %v: %v", time.Since(began), err)
		}
	})
}

func TestAFileThatNeverSettlesIsRefused(t *testing.T) {
	inFolder(t, func(t *testing.T) {
		write(t, "p.yaml", "zone: z")
		go func() {
			for range 20 {
				time.Sleep(quiet * 99 / 100)
				write(t, "p.yaml", "zone: z")
			}
		}()
		if _, err := LoadPolicy(t.Context(), "p.yaml"); err == nil || !strings.Contains(err.Error(), "still being written") {
			t.Errorf("got %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), quiet/10)
		defer cancel()
		if _, err := LoadPolicy(ctx, "p.yaml"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("past its deadline, got %v", err)
		}
		time.Sleep(time.Hour)
	})
}
