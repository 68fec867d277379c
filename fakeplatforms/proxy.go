package fakeplatforms

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const refusedText = "conform lets nothing leave this machine: send requests to connection.baseUrl"

// ProxyOptions configures a Proxy. All but Others is required.
type ProxyOptions struct {
	Authority *Authority
	// Server gives the server that answers for its profile's Hosts. While it gives
	// nil, every host is refused.
	Server func() *Server
	// Others serves further hosts, by their names in lower case.
	Others map[string]http.Handler
	// Refused is told of each other host that a client asks for.
	Refused func(host string)
}

// Proxy serves a platform under its real host names, to a client that hard-codes
// them. It takes the requests of an HTTP proxy, and connections that were meant
// for the host itself. It forwards nothing: the fake answers on the client's own
// connection, so a fault is what it would be with no proxy.
type Proxy struct {
	options  ProxyOptions
	listener *listener
}

// ListenProxy starts a proxy on a free loopback port.
func ListenProxy(options ProxyOptions) (*Proxy, error) {
	socket, err := bind("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{options: options}
	p.listener = serveOn(tunnels{socket, p}, &http.Server{
		Handler: http.HandlerFunc(p.serve),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, tunnelKey{}, conn)
		},
	})
	return p, nil
}

// URL is the value for a client's proxy variables.
func (p *Proxy) URL() string { return "http://" + p.listener.address }

// Close stops the proxy. When it returns, no request that came through it can still
// be applied. Its WebSockets end with [Server.CutConnections].
func (p *Proxy) Close() {
	p.listener.close()
	p.listener.drain()
}

// admit gives what serves a host, which may have a port. It reports one that has nothing.
func (p *Proxy) admit(host string) http.Handler {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	if server := p.options.Server(); server != nil && slices.Contains(server.profile.Hosts, name) {
		return http.HandlerFunc(server.serve)
	}
	if p.options.Others[name] == nil {
		p.options.Refused(host)
	}
	return p.options.Others[name]
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	handler := p.admit(r.Host)
	if handler == nil {
		http.Error(w, refusedText, http.StatusForbidden)
		return
	}
	// Some clients leave TLS to their proxy, and name the scheme instead.
	if r.Context().Value(tunnelKey{}).(*tunnel).secure != nil || r.URL.Scheme == "https" {
		r.TLS = &tls.ConnectionState{HandshakeComplete: true}
	}
	handler.ServeHTTP(w, r)
}
