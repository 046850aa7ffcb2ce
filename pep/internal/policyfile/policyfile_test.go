package policyfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestIncludesReachParentFoldersAndFaultsNameRealPaths(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"company.yaml":   {Data: []byte("zone: company\nlet: {shared: '1 < 2'}")},
		"wrong.yaml":     {Data: []byte("zone: company\ncolour: allow")},
		"shop/good.yaml": {Data: []byte("zone: shop\ninclude: [../company.yaml]")},
		"shop/bad.yaml":  {Data: []byte("zone: shop\ninclude: [../wrong.yaml]")},
	}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "shop"))
	if loaded, err := Load("good.yaml"); err != nil || !strings.Contains(loaded.Text(), "shared") {
		t.Errorf("the include is not loaded: %v", err)
	}
	for name, want := range map[string]string{
		"bad.yaml":    filepath.Join(root, "wrong.yaml") + ":2:1",
		"absent.yaml": filepath.Join(root, "shop", "absent.yaml") + ": no such file",
	} {
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
