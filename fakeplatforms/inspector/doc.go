// Package inspector is a page and a JSON API for fake platforms: read their chats and
// requests as they happen, speak as a user or a bot, and arm faults.
//
// Start at [New], and serve what it returns on loopback. It answers programs, and its own
// page, but not the page of another site. docs/serve.md describes the API.
package inspector
