package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestVersion1FilesOpenWhole runs testdata/version1/open.txtar among the files of that folder,
// which the first release wrote.
func TestVersion1FilesOpenWhole(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/version1/open.txtar"},
		Setup: func(env *testscript.Env) error { return os.CopyFS(env.WorkDir, os.DirFS("testdata/version1")) },
	})
}
