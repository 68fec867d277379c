package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	fake "github.com/conform/conform/fakeplatforms"
)

// servedProxies has a proxy for each platform whose hosts an SDK may hard-code.
type servedProxies struct {
	caFile   string
	byServer map[*fake.Server]*fake.Proxy
}

// startProxies names each refused host on log. Close what it gives, even with an error.
func startProxies(servers []*fake.Server, log io.Writer) (p servedProxies, _ error) {
	authority, err := fake.NewAuthority()
	if err != nil {
		return p, err
	}
	file, err := os.CreateTemp("", "conform-authority-*.pem")
	if err == nil {
		p = servedProxies{file.Name(), map[*fake.Server]*fake.Proxy{}}
		_, err = file.Write(authority.PEM())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return p, fmt.Errorf("cannot write the proxy's certificate: %w. Set TMPDIR to a folder that can be written", err)
	}
	for _, server := range servers {
		if len(server.Profile().Hosts) == 0 {
			continue
		}
		proxy, err := fake.ListenProxy(fake.ProxyOptions{
			Authority: authority,
			Server:    func() *fake.Server { return server },
			Refused:   func(host string) { fmt.Fprintf(log, "The proxy for %s refused %q.\n", server.Profile().Name, host) },
		})
		if err != nil {
			return p, err
		}
		p.byServer[server] = proxy
	}
	return p, nil
}

// of is what a client needs to use a server's proxy, or nil if it has none.
func (p servedProxies) of(server *fake.Server) map[string]string {
	if proxy := p.byServer[server]; proxy != nil {
		return map[string]string{"proxyUrl": proxy.URL(), "caFile": p.caFile}
	}
	return nil
}

func (p servedProxies) close() {
	for _, proxy := range p.byServer {
		proxy.Close()
	}
	_ = os.Remove(p.caFile)
}
