// Package mattermostadapter is the reference adapter for Mattermost. Start at [Channel].
//
// It is exactly-once: a send is repeated under its pending_post_id for as long as the server
// remembers that, and is later looked up by the same key in the post's props. After each
// connection it reads from history what the socket has missed.
package mattermostadapter
