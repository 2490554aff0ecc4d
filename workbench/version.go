package workbench

import (
	"cmp"
	"runtime/debug"
	"sync"
)

const modulePath = "github.com/oddwalk/oddwalk"

// releaseVersion is set by the linker in a release.
var releaseVersion string

// Version returns the version of oddwalk: that of a release, or one that ends in the commit
// if it was built from a clone. It is "(devel)" under `go run`, which records neither.
func Version() string { return cmp.Or(releaseVersion, moduleVersion(), "(devel)") }

var moduleVersion = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, module := range append(info.Deps, &info.Main) {
		if module.Path == modulePath {
			return cmp.Or(module.Replace, module).Version
		}
	}
	return ""
})
