package fakeplatforms

import (
	"context"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"
)

// Plug gives the world a port of its own or, after Unplug, opens that port
// again. Call it before reading an account's Settings.
func (w *World) Plug() error {
	address, err := w.ownAddress()
	if err != nil {
		return err
	}
	w.Unplug()
	port, err := w.server.listen(address)
	// A child process that is being started holds a copy of the old socket until it executes.
	for deadline := time.Now().Add(5 * time.Second); errors.Is(err, syscall.EADDRINUSE) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
		port, err = w.server.listen(address)
	}
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.port = port
	return nil
}

// Unplug closes the world's own port, so that connections to it are refused.
func (w *World) Unplug() {
	if port := w.ownPort(); port != nil {
		port.close()
	}
}

// Cut closes the connections to the world's own port, as [Server.CutConnections] does the others.
func (w *World) Cut() {
	if port := w.ownPort(); port != nil {
		port.cut()
	}
}

func (w *World) ownPort() *listener {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.port
}

func (w *World) ownAddress() (address string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.port != nil {
		return w.port.address, nil
	}
	if address, w.release, err = reservePort(); err != nil {
		return "", fmt.Errorf("cannot reserve a port on loopback: %w", err)
	}
	return address, nil
}

// reservePort finds a free port and keeps a connection open on it. The system then
// gives that port to no one else, also while nothing listens there.
func reservePort() (address string, release func(), err error) {
	socket, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	defer socket.Close()
	client, err := new(net.Dialer).DialContext(context.Background(), "tcp", socket.Addr().String())
	if err != nil {
		return "", nil, err
	}
	accepted, err := socket.Accept()
	if err != nil {
		return "", nil, errors.Join(err, client.Close())
	}
	return socket.Addr().String(), func() { abort(client); abort(accepted) }, nil
}
