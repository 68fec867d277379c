package scenarios

import (
	"slices"
)

// Entry describes one row of the catalogue's tables.
type Entry struct{ Table, Name, About string }

// Tables lists the shapes, routes and faults that cases are made of.
func Tables() (entries []Entry) {
	for _, s := range append(slices.Clone(shapes), overflow) {
		entries = append(entries, Entry{"shape", s.name, s.about})
	}
	for _, r := range append(slices.Clone(routes), ownChat, directReply) {
		entries = append(entries, Entry{"route", r.name, r.about})
	}
	for _, f := range slices.Concat(wireFaults, []fault{refuse, outage, slow, hang, briefLimit, longerLimit, longLimit, slowDisk, stuckDisk, failingDisk}) {
		entries = append(entries, Entry{"fault", f.name, f.about})
	}
	return append(entries,
		Entry{"fault", "error-NAME", "each of the platform's own errors"},
		Entry{"fault", "at-once", "three more accounts send at the same time"},
		Entry{"fault", "crash", "a kill before and after each store write, adapter call and platform request"},
		Entry{"fault", "long-crash", "a kill, then downtime almost as long as the adapter's key window"},
		Entry{"fault", "busy-crash", "a kill, and many messages for the bot while it is down"},
		Entry{"fault", "forged", "a push to the webhook with a wrong proof, a stale one, or none"},
	)
}
