package scenarios

import (
	"iter"
	"strings"
)

// A marker is markerPrefix and six of markerDigits: a word that survives any
// rendering, and that no filler holds.
const (
	markerPrefix = "zq"
	markerDigits = "abcdefghjkmnprstuvwxy23456789"
	markerLength = len(markerPrefix) + 6
)

// Markers yields the markers in text, in order.
func Markers(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			start := strings.Index(text, markerPrefix)
			if start < 0 || len(text) < start+markerLength {
				return
			}
			if !yield(text[start : start+markerLength]) {
				return
			}
			text = text[start+len(markerPrefix):]
		}
	}
}

// marker is one that the writer has not given before.
func (w *writer) marker() string {
	const base = uint64(len(markerDigits))
	const space = base * base * base * base * base * base
	// The base is prime, so a stride that it does not divide visits every marker.
	w.lastMarker = (w.lastMarker + 367_622_987) % space
	marker := []byte(markerPrefix)
	for n := w.lastMarker; len(marker) < markerLength; n /= base {
		marker = append(marker, markerDigits[n%base])
	}
	return string(marker)
}
