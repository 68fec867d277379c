package inspector

import (
	"embed"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var page embed.FS

// Inspector is an http.Handler. Its page is at /, and its API under /api/.
type Inspector struct {
	platforms []*Platform
	mux       *http.ServeMux
}

// New makes a world on each server, with two bots, a chat of each kind and a thread. Give it
// one server a platform, and use them for nothing else: a reset cuts all their connections.
func New(servers ...*fake.Server) *Inspector {
	in := &Inspector{mux: http.NewServeMux()}
	for _, server := range servers {
		in.platforms = append(in.platforms, newPlatform(server))
	}
	files, _ := fs.Sub(page, "page")
	in.mux.Handle("/", http.FileServerFS(files))
	in.mux.Handle("/api/", endpoint(unknownPath))
	in.mux.Handle("/api/platforms", methods{http.MethodGet: in.list})
	for path, actions := range routes {
		served := methods{}
		for method, act := range actions {
			served[method] = in.onPlatform(act)
		}
		in.mux.Handle(platformPath+path, served)
	}
	return in
}

// Platforms has one for each server, in their order.
func (in *Inspector) Platforms() []*Platform { return slices.Clone(in.platforms) }

// Close closes the worlds, whose ledgers can still be read. The servers stay open.
func (in *Inspector) Close() {
	for _, platform := range in.platforms {
		platform.World().Close()
	}
}

func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	confine(w.Header())
	if err := admit(r); err != nil {
		answer(w, nil, err)
		return
	}
	in.mux.ServeHTTP(w, r)
}

// action is an endpoint of one platform.
type action func(*Platform, *http.Request) (any, error)

const platformPath = "/api/platforms/{platform}"

var routes = map[string]map[string]action{
	"":           {http.MethodGet: alone((*Platform).describe)},
	"/ledger":    {http.MethodGet: reading(messages, requests, handovers)},
	"/messages":  {http.MethodGet: reading(messages), http.MethodPost: taking((*Platform).say)},
	"/requests":  {http.MethodGet: reading(requests)},
	"/handovers": {http.MethodGet: reading(handovers)},
	"/faults":    {http.MethodGet: alone((*Platform).listFaults), http.MethodPost: taking((*Platform).armFaults), http.MethodDelete: alone((*Platform).clearFaults)},
	"/webhook":   {http.MethodPost: taking((*Platform).setWebhook)},
	"/bots":      {http.MethodPost: taking((*Platform).addBot)},
	"/chats":     {http.MethodPost: taking((*Platform).addChat)},
	"/reset":     {http.MethodPost: alone((*Platform).reset)},
}

// taking makes an action of a method that takes a body. It runs with the platform locked.
func taking[Body, Answer any](method func(*Platform, Body) (Answer, error)) action {
	return func(p *Platform, r *http.Request) (any, error) {
		var body Body
		if err := decode(r, &body); err != nil {
			return nil, err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		return method(p, body)
	}
}

// alone is taking for a method that needs no body, and cannot fail.
func alone[Answer any](method func(*Platform) Answer) action {
	return taking(func(p *Platform, _ struct{}) (Answer, error) { return method(p), nil })
}

func (in *Inspector) onPlatform(act action) endpoint {
	return func(r *http.Request) (any, error) {
		var names []string
		for _, p := range in.platforms {
			if strings.EqualFold(p.profile.Name, r.PathValue("platform")) {
				return act(p, r)
			}
			names = append(names, p.profile.Name)
		}
		return nil, refuse(http.StatusNotFound, "the platform %q is not served: choose from %s", r.PathValue("platform"), listOf(names))
	}
}

func (in *Inspector) list(*http.Request) (any, error) {
	all := make([]description, len(in.platforms))
	for i, p := range in.platforms {
		p.mu.Lock()
		all[i] = p.describe()
		p.mu.Unlock()
	}
	return map[string]any{"platforms": all}, nil
}

func unknownPath(r *http.Request) (any, error) {
	return nil, refuse(http.StatusNotFound, "there is no %s: use /api/platforms, or %s and under it %s",
		r.URL.Path, platformPath, listOf(slices.Sorted(maps.Keys(routes))[1:]))
}
