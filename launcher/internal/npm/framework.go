package npm

import "strings"

// framework is what a package is an adapter for.
type framework struct {
	title string
	// bridge is the folder in js/, and core the framework's own package.
	bridge, core string
	oldestNode   int
}

var (
	chatSDK  = framework{title: "Chat SDK", bridge: "chat-sdk", core: "chat", oldestNode: 20}
	openClaw = framework{title: "OpenClaw", bridge: "openclaw", core: "openclaw", oldestNode: 24}
)

// memoryState is the store that the Chat SDK bridge gives to a Chat.
const memoryState = "@chat-adapter/state-memory"

// likelyFramework goes by what a lockfile tells, which leaves out a plugin's own fields.
func likelyFramework(name string, p packageFile) (framework, bool) {
	switch {
	case p.needs(chatSDK.core) || p.needs("@chat-adapter/shared"):
		return chatSDK, true
	case p.needs(openClaw.core) || strings.Contains(name, openClaw.core):
		return openClaw, true
	default:
		return framework{}, false
	}
}

func (p packageFile) framework() (framework, bool) {
	if p.OpenClaw.Channel.ID != "" {
		return openClaw, true
	}
	f, _ := likelyFramework(p.Name, p)
	return f, f == chatSDK
}
