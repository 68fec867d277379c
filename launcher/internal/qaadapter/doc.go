// Package qaadapter is the adapter behind builtin:qa. It has every capability of
// the send side and, unlike the reference adapters, makes several platform
// messages of one unit. Start at [New].
package qaadapter
