// Package slack is the sending side of Slack's Web API. Hand [Dialect] to
// fakeplatforms.Listen. What it models is in docs/platforms/slack.md.
package slack
