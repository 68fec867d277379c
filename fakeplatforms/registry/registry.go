// Package registry lists the platforms that have a fake. Start at [Find].
package registry

import (
	"fmt"
	"strings"

	"github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/discord"
	"github.com/conform/conform/fakeplatforms/feishu"
	"github.com/conform/conform/fakeplatforms/googlechat"
	"github.com/conform/conform/fakeplatforms/imessage"
	"github.com/conform/conform/fakeplatforms/irc"
	"github.com/conform/conform/fakeplatforms/line"
	"github.com/conform/conform/fakeplatforms/matrix"
	"github.com/conform/conform/fakeplatforms/mattermost"
	"github.com/conform/conform/fakeplatforms/nextcloudtalk"
	"github.com/conform/conform/fakeplatforms/nostr"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/fakeplatforms/qqbot"
	"github.com/conform/conform/fakeplatforms/signal"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/fakeplatforms/synologychat"
	"github.com/conform/conform/fakeplatforms/teams"
	"github.com/conform/conform/fakeplatforms/telegram"
	"github.com/conform/conform/fakeplatforms/tlon"
	"github.com/conform/conform/fakeplatforms/twitch"
	"github.com/conform/conform/fakeplatforms/whatsapp"
	"github.com/conform/conform/fakeplatforms/zalo"
	"github.com/conform/conform/fakeplatforms/zalopersonal"
)

// All lists every platform, in order of name.
func All() []fakeplatforms.Dialect {
	return []fakeplatforms.Dialect{
		discord.Dialect{},
		feishu.Dialect{},
		googlechat.Dialect{},
		imessage.Dialect{},
		irc.Dialect{},
		line.Dialect{},
		matrix.Dialect{},
		mattermost.Dialect{},
		nextcloudtalk.Dialect{},
		nostr.Dialect{},
		qa.Dialect{},
		qqbot.Dialect{},
		signal.Dialect{},
		slack.Dialect{},
		synologychat.Dialect{},
		teams.Dialect{},
		telegram.Dialect{},
		tlon.Dialect{},
		twitch.Dialect{},
		whatsapp.Dialect{},
		zalo.Dialect{},
		zalopersonal.Dialect{},
	}
}

// Find looks a platform up by name, in any letter case.
func Find(name string) (fakeplatforms.Dialect, error) {
	var names []string
	for _, dialect := range All() {
		if strings.EqualFold(dialect.Profile().Name, name) {
			return dialect, nil
		}
		names = append(names, dialect.Profile().Name)
	}
	return nil, fmt.Errorf("there is no platform %q: choose from %s", name, strings.Join(names, ", "))
}
