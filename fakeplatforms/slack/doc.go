// Package slack is Slack's Web API, Socket Mode and Events API. Hand [Dialect] to
// fakeplatforms.Listen. What it models is in docs/platforms/slack.md.
package slack
