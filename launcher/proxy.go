package launcher

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	fake "github.com/conform/conform/fakeplatforms"
)

// maxRefusedHosts bounds the list that is shown to the user.
const maxRefusedHosts = 10

// trustVariables name a file of trusted certificates, each to some runtime or library.
var trustVariables = strings.Fields(`
	SSL_CERT_FILE NODE_EXTRA_CA_CERTS DENO_CERT REQUESTS_CA_BUNDLE CURL_CA_BUNDLE HTTPLIB2_CA_CERTS`)

// proxies gives each of an adapter's processes a proxy of its own, since each is
// served by a fake of its own.
type proxies struct {
	authority *fake.Authority
	trustFile string

	mu      sync.Mutex
	refused []string
}

func newProxies(scratch string) (*proxies, error) {
	authority, err := fake.NewAuthority()
	if err != nil {
		return nil, err
	}
	p := &proxies{authority: authority, trustFile: filepath.Join(scratch, "authority.pem")}
	if err := os.WriteFile(p.trustFile, authority.PEM(), 0o600); err != nil {
		return nil, fmt.Errorf("cannot write to the temporary folder: %w", err)
	}
	return p, nil
}

// start gives a proxy, and the variables that lead to it. With no server it refuses every host.
func (p *proxies) start(server func() *fake.Server, others map[string]http.Handler) (_ *fake.Proxy, env []string, _ error) {
	if server == nil {
		server = func() *fake.Server { return nil }
	}
	proxy, err := fake.ListenProxy(fake.ProxyOptions{Authority: p.authority, Server: server, Others: others, Refused: p.note})
	if err != nil {
		return nil, nil, err
	}
	for name, value := range map[string]string{
		"http_proxy": proxy.URL(), "https_proxy": proxy.URL(), "all_proxy": proxy.URL(), "no_proxy": "127.0.0.1,localhost",
	} {
		env = append(env, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	for _, name := range trustVariables {
		env = append(env, name+"="+p.trustFile)
	}
	return proxy, append(env, "CONFORM_PROXY="+proxy.URL(), "NODE_USE_ENV_PROXY=1"), nil
}

func (p *proxies) note(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.refused) < maxRefusedHosts && !slices.Contains(p.refused, host) {
		p.refused = append(p.refused, host)
	}
}

func (p *proxies) hosts() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(slices.Values(p.refused))
}
