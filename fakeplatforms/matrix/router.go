package matrix

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// request is a call with the variable parts of its path, decoded.
type request struct {
	*fake.Call
	path map[string]string
}

type handler func(request) fake.Response

// route is one path of the API. In a pattern, {name} takes one segment, and a
// last ... takes any number.
type route struct {
	prefixes []string
	methods  []string
	pattern  []string
	public   bool
	endpoint func(request) fake.Endpoint
}

// at starts a route from a line such as "GET|PUT rooms/{room}/state". With no
// handler, it is a gap named after the fixed parts of its path.
func at(prefixes []string, line string) route {
	methods, pattern, _ := strings.Cut(line, " ")
	r := route{prefixes: prefixes, methods: strings.Split(methods, "|"), pattern: strings.Split(pattern, "/")}
	fixed := slices.DeleteFunc(slices.Clone(r.pattern), func(part string) bool {
		return part == "" || part == "..." || part[0] == '{'
	})
	gap := fake.Endpoint{Name: strings.Join(fixed, "/"), Effect: fake.Other}
	return r.choosing(func(request) fake.Endpoint { return gap })
}

func (r route) choosing(endpoint func(request) fake.Endpoint) route {
	r.endpoint = endpoint
	return r
}

func (r route) to(name string, effect fake.Effect, handle handler) route {
	return r.choosing(func(req request) fake.Endpoint { return req.endpoint(name, effect, handle) })
}

func (r route) withoutToken() route {
	r.public = true
	return r
}

func (r request) endpoint(name string, effect fake.Effect, handle handler) fake.Endpoint {
	return fake.Endpoint{Name: name, Effect: effect, Handle: func(*fake.Call) fake.Response { return handle(r) }}
}

// match splits the path before decoding it, since an id may hold an escaped slash.
func (r route) match(rawPath string) (variables map[string]string, matched bool) {
	i := slices.IndexFunc(r.prefixes, func(prefix string) bool { return strings.HasPrefix(rawPath, prefix) })
	if i < 0 {
		return nil, false
	}
	rest, more := rawPath[len(r.prefixes[i]):], true
	for _, part := range r.pattern {
		if part == "..." {
			return variables, true
		}
		if !more {
			return nil, false
		}
		var segment string
		segment, rest, more = strings.Cut(rest, "/")
		if strings.HasPrefix(part, "{") {
			if variables == nil {
				variables = map[string]string{}
			}
			// The HTTP server has already refused a malformed escape.
			variables[part[1:len(part)-1]], _ = url.PathUnescape(segment)
		} else if segment != part {
			return nil, false
		}
	}
	return variables, !more
}

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	token, noToken := accessToken(call.HTTP)
	credential := fake.Credential{Token: token}
	rawPath := cmp.Or(call.HTTP.URL.RawPath, call.HTTP.URL.EscapedPath())
	unrecognized := unknownPath
	for _, route := range routes {
		variables, matched := route.match(rawPath)
		switch {
		case !matched:
		case !slices.Contains(route.methods, call.HTTP.Method):
			unrecognized = wrongMethod
		case noToken != nil && !route.public:
			return credential, fake.Refusing(noToken.Name, noToken)
		default:
			endpoint := route.endpoint(request{call, variables})
			endpoint.Public = route.public
			return credential, endpoint
		}
	}
	return credential, fake.Refusing(unrecognized.Name, unrecognized)
}

// refusing is for the errors that come before a token is looked up.

func accessToken(r *http.Request) (string, *fake.Refusal) {
	headers, inQuery := r.Header["Authorization"], r.URL.Query()["access_token"]
	switch {
	case len(headers) == 0 && len(inQuery) == 0:
		return "", missingToken("Missing access token")
	case len(headers) == 0:
		return inQuery[0], nil
	case len(inQuery) > 0:
		return "", missingToken("Mixing Authorization headers and access_token query parameters.")
	case len(headers) > 1:
		return "", missingToken("Too many Authorization headers.")
	}
	token, isBearer := strings.CutPrefix(headers[0], "Bearer ")
	if !isBearer || strings.Contains(token, " ") {
		return "", missingToken("Invalid Authorization header.")
	}
	return token, nil
}

// inRoom finds the room that the path names.
func inRoom(handle func(request, *fake.Chat) fake.Response) handler {
	return func(r request) fake.Response {
		room := r.Chat(r.path["room"])
		if room == nil {
			return r.Refuse(notInRoom(r.Account.UserID, r.path["room"]))
		}
		return handle(r, room)
	}
}

func always(body object) handler {
	response := ok(body)
	return func(request) fake.Response { return response }
}

func never(refusal *fake.Refusal) handler {
	return func(r request) fake.Response { return r.Refuse(refusal) }
}
