package fakeplatforms

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// hostedPath is where a world serves the files that stand for remote URLs.
const hostedPath = "/_hosted/"

// serials is shared by all servers, so no two worlds in a process share an id.
var serials atomic.Int64

// Server runs one platform for any number of worlds, on one port.
type Server struct {
	dialect Dialect
	// announcer is nil if the dialect is none.
	announcer Announcer
	profile   *Profile
	listener  *listener
	// program is the path of a Program's script.
	program   string
	strangers atomic.Pointer[func(*http.Request)]

	accounts sync.Map // Credential to *Account
	worlds   sync.Map // chat id to *World
	hosted   sync.Map // URL path to File
	lines    sync.Map // a set of *line
	// unsent is what the lines have yet to write.
	unsent atomic.Int64
}

// Listen serves a platform on a loopback port. Port 0 takes a free one.
func Listen(dialect Dialect, port int) (*Server, error) {
	server := &Server{dialect: dialect, profile: dialect.Profile()}
	server.announcer, _ = dialect.(Announcer)
	var err error
	if server.listener, err = server.listen("127.0.0.1:" + strconv.Itoa(port)); err != nil {
		return nil, err
	}
	if err := server.install(); err != nil {
		server.listener.close()
		return nil, err
	}
	return server, nil
}

// URL takes the place of the real API's origin.
func (s *Server) URL() string { return "http://" + s.listener.address }

// Profile describes the platform that the server runs.
func (s *Server) Profile() *Profile { return s.profile }

// CutConnections closes every client's connection. When it returns, no request
// that was sent before can still be applied.
func (s *Server) CutConnections() {
	s.listener.cut()
	s.cutLines()
}

// WatchStrangers has tell called with each HTTP request that names no account.
func (s *Server) WatchStrangers(tell func(*http.Request)) { s.strangers.Store(&tell) }

// Close stops the server.
func (s *Server) Close() {
	s.listener.close()
	s.cutLines()
	s.uninstall()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, hostedPath) {
		s.serveHosted(w, r)
		return
	}
	body, err := readBody(w, r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		write(w, HTMLPage(http.StatusRequestEntityTooLarge, "413 Request Entity Too Large"))
		return
	} else if err != nil {
		hangUp(w, false)
		return
	}

	call := &Call{HTTP: r, Body: body, server: s}
	credential, endpoint := s.dialect.Route(call)
	var response Response
	var fault Fault
	switch call.Account = s.account(credential); {
	case call.Account != nil:
		response, fault = call.Account.world.handle(call, endpoint)
	case endpoint.Public:
		response = call.run(endpoint)
	default:
		if tell := s.strangers.Load(); tell != nil {
			(*tell)(r)
		}
		call.wording = endpoint.Refuse
		response = call.Refuse(s.profile.Unauthorized)
	}
	switch {
	case response.Socket != nil && (fault.Kind == "" || fault.Kind == Slow):
		s.serveSocket(w, r, &Socket{Account: call.Account, dialect: response.Socket})
	case endpoint.Effect == Receive && r.Context().Err() != nil:
		// The client has left its poll.
		hangUp(w, true)
	default:
		fault.deliver(w, r, response)
	}
}

// account is nil for a credential that is not known.
func (s *Server) account(credential Credential) *Account {
	found, _ := s.accounts.Load(credential)
	account, _ := found.(*Account)
	return account
}

func (s *Server) serveHosted(w http.ResponseWriter, r *http.Request) {
	found, ok := s.hosted.Load(r.URL.Path)
	if !ok {
		http.NotFound(w, r)
		return
	}
	file := found.(File)
	write(w, Response{ContentType: file.MimeType, Body: file.Data})
}
