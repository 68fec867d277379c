package inspector

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// confine keeps an answer out of other sites' frames and tags, and the page to its own files.
func confine(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// admit refuses what a browser sends for another site. It goes by headers that a page
// cannot set, and that other programs have no cause to send.
func admit(r *http.Request) error {
	// A site that points its own name at loopback is of the same origin, and only Host shows it.
	name := (&url.URL{Host: r.Host}).Hostname()
	if ip, _ := netip.ParseAddr(name); !ip.IsLoopback() && !strings.EqualFold(name, "localhost") {
		return refuse(http.StatusForbidden, "the host %q is not loopback: use 127.0.0.1 or localhost", r.Host)
	}
	if r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document" {
		// Following a link to the page changes nothing, and shows the linking site nothing.
		return nil
	}
	site, origin := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	_, originHost, _ := strings.Cut(origin, "://")
	if site != "" && site != "same-origin" && site != "none" || origin != "" && originHost != r.Host {
		return refuse(http.StatusForbidden, "this request is from another site's page: use the inspector's own page, or a program such as curl")
	}
	return nil
}
