// Package examples holds one small Telegram adapter in each of several languages.
// conform init writes a copy of one.
package examples

import "embed"

// Files has a folder for each language.
//
//go:embed go/*.go go/conform.yaml js/*.mjs js/conform.yaml python/*.py python/conform.yaml
var Files embed.FS
