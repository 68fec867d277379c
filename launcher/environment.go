package launcher

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// inherited holds the variables that find a program and its runtime. All others are
// kept from the adapter, since any of them may hold a real token.
var inherited = strings.Fields(`
	PATH HOME USER LOGNAME LANG LANGUAGE LC_ALL LC_CTYPE TZ XDG_CACHE_HOME LD_LIBRARY_PATH DYLD_LIBRARY_PATH
	SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA
	GOROOT GOPATH GOCACHE GOMODCACHE GOFLAGS GOTOOLCHAIN GOWORK GOCOVERDIR
	PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION
	NODE_PATH NVM_DIR VOLTA_HOME DENO_DIR ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
	JAVA_HOME CLASSPATH DOTNET_ROOT CARGO_HOME RUSTUP_HOME GEM_HOME GEM_PATH RBENV_ROOT`)

// tempVariables keeps what a killed process leaves in a folder that is removed.
func tempVariables(dir string) []string {
	return []string{"TMPDIR=" + dir, "TMP=" + dir, "TEMP=" + dir}
}

// setUpEnvironment is for a build or an install, which may need the user's credentials.
func (a *Adapter) setUpEnvironment(fromManifest []string) []string {
	return slices.Concat(os.Environ(), tempVariables(a.TempDir()), fromManifest)
}

// environment is what the adapter runs with, after its proxy's variables. The manifest's
// come last, so they win.
func (a *Adapter) environment(fromManifest []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		return !slices.Contains(inherited, name)
	})
	return slices.Concat(env, tempVariables(a.TempDir()), fromManifest)
}
