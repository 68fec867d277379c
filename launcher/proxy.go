package launcher

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// maxRefusedHosts bounds the list that is shown to the user.
const maxRefusedHosts = 10

// refusingProxy is where the adapter's proxy variables point. It forwards nothing.
type refusingProxy struct {
	url    string
	server *http.Server

	mu      sync.Mutex
	refused []string
}

func startRefusingProxy() (*refusingProxy, error) {
	socket, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on loopback: %w", err)
	}
	p := &refusingProxy{url: "http://" + socket.Addr().String()}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(socket) }()
	return p, nil
}

func (p *refusingProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.refused) < maxRefusedHosts && !slices.Contains(p.refused, r.Host) {
		p.refused = append(p.refused, r.Host)
	}
	http.Error(w, "conform lets nothing leave this machine: send requests to connection.baseUrl", http.StatusForbidden)
}

func (p *refusingProxy) hosts() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(slices.Values(p.refused))
}

func (p *refusingProxy) close() { _ = p.server.Close() }
