package botsim

import (
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/model"
)

// Bot is a program that can be started, any number of times and side by side.
type Bot interface {
	// Name is for reports.
	Name() string
	// TempDir is where state folders are made.
	TempDir() string
	// Start does not wait for the bot to be ready.
	Start(ctx context.Context, setting Setting) (Process, error)
}

// Setting is what one copy of a bot is started with. Only Log differs after a restart.
type Setting struct {
	// Variables holds the connection, the state folder and the model, under names that
	// start with CONFORM_.
	Variables map[string]string
	StateDir  string
	// Server and Model are for a bot that hard-codes their hosts.
	Server *fake.Server
	Model  http.Handler
	Log    func(line string)
}

// Process is one life of a bot.
type Process interface {
	crashsim.Watched
	Exited() <-chan struct{}
	// Kill ends it at once, and returns when it is gone and its log has been read. It says
	// how it went, as in "exit status 3".
	Kill() string
}

var wordStart = regexp.MustCompile(`[A-Z]`)

func (c *botCopy) variables(s *sitting) map[string]string {
	settings := c.account.Settings()
	connection, _ := json.Marshal(settings)
	variables := map[string]string{
		"CONFORM_PLATFORM": s.profile.Name, "CONFORM_CONNECTION": string(connection), "CONFORM_BOT_ID": c.account.UserID,
		// A placeholder may stand in JSON, where a backslash would need an escape.
		"CONFORM_STATE_DIR":    filepath.ToSlash(c.stateDir),
		"CONFORM_WEBHOOK_PORT": strconv.Itoa(c.port), "CONFORM_WEBHOOK_URL": c.webhookURL(s.Webhook),
		"CONFORM_MODEL_URL": "http://" + s.modelAddress + "/v1", "CONFORM_MODEL": model.Name,
	}
	for name, value := range settings {
		variables["CONFORM_"+strings.ToUpper(wordStart.ReplaceAllString(name, "_$0"))] = value
	}
	return variables
}
