// Package nextcloudtalkadapter is the reference adapter for Nextcloud Talk. Start at [Channel].
//
// It posts as a bot. Talk has no idempotency key and tells a bot no id, so the adapter is
// exactly-once through the login of a user in its rooms, who finds a send by its referenceId.
package nextcloudtalkadapter
