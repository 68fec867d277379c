// Package nextcloudtalk simulates Nextcloud Talk's bot API, and what a bot's helper user reads
// of its chat API. Start at [Dialect]; docs/platforms/nextcloud-talk.md says what is modelled.
package nextcloudtalk
