package fakeplatforms

import (
	"context"
	"slices"
	"time"
)

const (
	// probePatience is how long a client has to answer a probe, and quietTime how long the
	// lines of one that has let that pass are given to arrive.
	probePatience = 2 * time.Second
	quietTime     = 100 * time.Millisecond
)

// receive takes one frame. The next is not read until it is answered, as on the real wires.
func (s *Server) receive(socket *Socket, frame []byte) {
	dialect := socket.dialect
	if dialect.Split == nil {
		s.dispatch(socket, frame)
		return
	}
	for _, part := range dialect.Split(frame) {
		if !socket.line.over() {
			s.dispatch(socket, part)
		}
	}
}

func (s *Server) dispatch(socket *Socket, frame []byte) {
	dialect := socket.dialect
	if socket.Account == nil && dialect.Login != nil {
		socket.join(s.account(dialect.Login(frame)))
	}
	if dialect.Route != nil && socket.Account != nil {
		call := &Call{Socket: socket, Body: frame, Account: socket.Account, server: s}
		if endpoint, isCall := dialect.Route(call); isCall {
			socket.answer(socket.Account.world.handle(call, endpoint))
			return
		}
	}
	if dialect.Received != nil {
		socket.locked(func() { dialect.Received(socket, frame) })
	}
}

// answer puts a response on the socket, as far as the fault lets it.
func (s *Socket) answer(response Response, fault Fault) {
	if fault.Kind == Hang {
		select {
		case <-time.After(fault.Wait):
		case <-s.line.ctx.Done():
		}
	}
	s.locked(func() {
		switch fault.Kind {
		case ResetBefore, ResetAfter:
			s.end(outgoing{reset: true})
		case CloseBefore, CloseAfter, CutBody, ProxyBefore, ProxyAfter, ProxyTimeout, Portal:
			s.end(outgoing{})
		case Swallow, FreezeBefore, FreezeAfter:
		default:
			if len(response.Body) > 0 {
				s.Send(response.Body)
			}
			for _, frame := range response.Frames {
				s.Send(frame)
			}
			if response.Then != nil {
				response.Then()
			}
		}
	})
}

// join gives the socket its account, if there is one.
func (s *Socket) join(account *Account) {
	if s.Account = account; account != nil {
		account.world.mu.Lock()
		defer account.world.mu.Unlock()
		account.world.sockets = append(account.world.sockets, s)
	}
}

// Probed takes the client's answer to the dialect's Probe.
func (s *Socket) Probed() {
	s.probes = max(s.probes-1, 0)
	s.Account.world.wake()
}

// CatchUp waits until the world has read all that its clients have written so far. On
// [UnansweredLines] a client may move on before that. Each socket is sent a probe, whose answer
// comes behind whatever was written before it.
func (w *World) CatchUp(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	patience := quietTime
	for _, socket := range w.sockets {
		if socket.dialect.Probe == nil {
			continue
		}
		if socket.probes == 0 {
			patience = probePatience
		}
		socket.probes++
		socket.Send(socket.dialect.Probe)
	}
	w.await(ctx, patience, func() bool {
		return !slices.ContainsFunc(w.sockets, func(s *Socket) bool { return s.probes > 0 })
	})
}

// AwaitPost waits, for a while, until a post has come since that moment. A client may hold a
// line in a queue of its own, which the answer to a probe overtakes.
func (w *World) AwaitPost(ctx context.Context, since Moment) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.await(ctx, probePatience, func() bool { return w.lastPost > since.Seq })
}

// await unlocks the world until done holds or the patience is spent. Time for which a fault holds
// a frame is not counted.
func (w *World) await(ctx context.Context, patience time.Duration, done func() bool) {
	for began := time.Now(); !done() && !w.frozen && ctx.Err() == nil; {
		left := max(time.Until(began), time.Until(w.heldUntil)) + patience
		if left <= 0 {
			return
		}
		changed := w.changed.Next()
		w.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(left):
		case <-ctx.Done():
		}
		w.mu.Lock()
	}
}
