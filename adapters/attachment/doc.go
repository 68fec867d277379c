// Package attachment reads the file behind a lifecycle.Attachment, from disk or
// from the web, so that an adapter can upload it. Start at [Load].
package attachment
