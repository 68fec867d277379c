package fakeplatforms

import (
	"cmp"
	"net/http"
)

// Router finds an endpoint by a request's method and path.
type Router struct{ mux *http.ServeMux }

// NewRouter takes endpoints under the patterns of [http.ServeMux], such as
// "POST /rooms/{room}/messages". One with no Name is named by its pattern.
func NewRouter(endpoints map[string]Endpoint) Router {
	mux := http.NewServeMux()
	for pattern, endpoint := range endpoints {
		endpoint.Name, endpoint.Effect = cmp.Or(endpoint.Name, pattern), cmp.Or(endpoint.Effect, Other)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { w.(*match).endpoint = &endpoint })
	}
	return Router{mux}
}

// Find gives the call's endpoint, or one that refuses it as unknown. A handler reads the
// pattern's wildcards with call.HTTP.PathValue.
func (r Router) Find(call *Call, unknown *Refusal) Endpoint {
	var found match
	if r.mux.ServeHTTP(&found, call.HTTP); found.endpoint == nil {
		return Refusing(unknown.Name, unknown)
	}
	return *found.endpoint
}

// match takes the mux's choice, and drops any answer of the mux's own.
type match struct{ endpoint *Endpoint }

func (*match) Header() http.Header            { return http.Header{} }
func (*match) Write(body []byte) (int, error) { return len(body), nil }
func (*match) WriteHeader(int)                {}
