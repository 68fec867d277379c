// Package whatsapp simulates WhatsApp's Cloud API. Start at [Dialect];
// docs/platforms/whatsapp.md says what is modelled.
package whatsapp
