// Package model simulates a language model behind OpenAI's API, for a bot that calls one. It
// serves chat completions and responses, streamed or not, and says whatever its caller gives
// it to say. Start at [Handler].
package model
