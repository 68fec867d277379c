package fakeplatforms

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
)

// tlsHandshake is the first byte of every TLS connection.
const tlsHandshake = 0x16

type tunnelKey struct{}

// tunnels accepts a proxy's connections.
type tunnels struct {
	net.Listener
	proxy *Proxy
}

func (t tunnels) Accept() (net.Conn, error) {
	conn, err := t.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &tunnel{peeked: peeked{conn, bufio.NewReader(conn)}, proxy: t.proxy}, nil
}

// peeked is a connection whose next bytes can be looked at.
type peeked struct {
	net.Conn
	reader *bufio.Reader
}

func (p peeked) Read(into []byte) (int, error) { return p.reader.Read(into) }

// tunnel is a connection to a proxy, less any CONNECT and TLS. Its first read gets
// through those, so that a slow client holds up no other. Close drops the socket.
type tunnel struct {
	peeked
	proxy *Proxy

	opening sync.Once
	err     error
	// secure is nil unless the client speaks TLS.
	secure *tls.Conn
}

func (t *tunnel) Read(into []byte) (int, error) {
	if t.opening.Do(func() { t.err = t.open() }); t.err != nil {
		return 0, t.err
	}
	return t.stream().Read(into)
}

func (t *tunnel) Write(from []byte) (int, error) { return t.stream().Write(from) }

func (t *tunnel) stream() net.Conn {
	if t.secure != nil {
		return t.secure
	}
	return t.peeked
}

func (t *tunnel) open() error {
	if start, _ := t.reader.Peek(len(http.MethodConnect)); string(start) == http.MethodConnect {
		if err := t.connect(); err != nil {
			return err
		}
	}
	first, err := t.reader.Peek(1)
	if err == nil && first[0] == tlsHandshake {
		// HTTP/2 is not offered, since a fault there would hit other requests too.
		t.secure = tls.Server(t.peeked, &tls.Config{GetCertificate: t.certificate, NextProtos: []string{"http/1.1"}})
	}
	return err
}

func (t *tunnel) connect() error {
	request, err := http.ReadRequest(t.reader)
	if err != nil {
		return err
	}
	if t.proxy.admit(request.Host) == nil {
		_, _ = fmt.Fprintf(t.Conn, "HTTP/1.1 403 Forbidden\r\nContent-Length: %d\r\n\r\n%s", len(refusedText), refusedText)
		return io.EOF
	}
	_, err = io.WriteString(t.Conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	return err
}

func (t *tunnel) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	server := t.proxy.options.Server()
	if hello.ServerName != "" && t.proxy.admit(hello.ServerName) == nil || server == nil {
		return nil, errors.New(refusedText)
	}
	return t.proxy.options.Authority.certificate(slices.Concat(server.profile.Hosts, slices.Sorted(maps.Keys(t.proxy.options.Others))))
}

// unwrap gives the socket, to be hung up. TLS first says goodbye unless that is a
// reset, since a client takes a bare close for an attack and not for a close.
func (t *tunnel) unwrap(reset bool) net.Conn {
	if t.secure != nil && !reset {
		_ = t.secure.CloseWrite()
	}
	return t.Conn
}
