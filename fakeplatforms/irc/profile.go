package irc

import fake "github.com/conform/conform/fakeplatforms"

const (
	// lineLimit is the bytes of a line, without its tags and its CRLF.
	lineLimit = 510
	// tagLimit is the bytes of a client's tags.
	tagLimit = 4094
	// textLimit leaves room for the sender and the target in the line that is relayed.
	textLimit = 420
)

func numeric(name string, class fake.Class, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Code: code, Text: text}
}

var (
	badPassword   = numeric("bad-password", fake.Auth, "464", "Password incorrect")
	noSuchNick    = numeric("no-such-nick", fake.NotFound, "401", "No such nick or channel name")
	noSuchChannel = numeric("no-such-channel", fake.NotFound, "403", "No such channel")
	cannotSend    = numeric("cannot-send", fake.Permission, "404", "Cannot send to channel")
	noRecipient   = numeric("no-recipient", fake.InvalidPayload, "411", "No recipient given (PRIVMSG)")
	noText        = numeric("no-text", fake.InvalidPayload, "412", "No text to send")
	tagsTooLong   = numeric("tags-too-long", fake.InvalidPayload, "417", "Input line was too long")
	notOnChannel  = numeric("not-on-channel", fake.NotFound, "442", "You are not on that channel")
)

var profile = &fake.Profile{
	Name: "irc", Title: "IRC", Wire: fake.UnansweredLines,
	TextLimit: textLimit, TextOverflow: lineLimit, OneLine: true,
	Replies:      fake.NativeReplies,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: {Taggable: true}},
	Inbound:      fake.Inbound{NoIDs: true, NoEdits: true, BotsUnmarked: true},
	Unauthorized: badPassword,
	Refusals:     []*fake.Refusal{cannotSend, noSuchNick},
	RoleOf:       func(string, string) fake.FieldRole { return fake.PlainField },
}
