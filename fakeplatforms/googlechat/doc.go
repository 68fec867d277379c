// Package googlechat simulates version 1 of the Google Chat API as a Chat app sees it, with
// Google's token endpoint and signing keys. Start at [Dialect]; docs/platforms/googlechat.md says
// what is modelled.
package googlechat
