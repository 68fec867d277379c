package transport

import (
	"cmp"
	"net/http"
	"time"
)

// The time-out is long because giving up on a send leaves its outcome unknown.
var sharedClient = &http.Client{
	Timeout: 60 * time.Second,
	Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     90 * time.Second,
	},
}

// Client returns own or, if that is nil, a client that all accounts share.
func Client(own *http.Client) *http.Client { return cmp.Or(own, sharedClient) }
