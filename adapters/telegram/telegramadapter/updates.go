package telegramadapter

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/conform/conform/adapters/transport"
)

const pollSeconds = "30"

// allowedUpdates is always named, since Telegram keeps the list that a bot last gave.
var allowedUpdates = []string{"message", "edited_message", "channel_post", "edited_channel_post"}

// update keeps its id even if its body cannot be read, so that it holds up no other.
type update struct {
	id   int64
	body models.Update
}

func (u *update) UnmarshalJSON(data []byte) error {
	var head struct {
		ID int64 `json:"update_id"`
	}
	if err := json.Unmarshal(data, &head); err != nil || head.ID == 0 {
		return errors.New("an update has no update_id")
	}
	if u.id = head.ID; json.Unmarshal(data, &u.body) != nil {
		u.body = models.Update{}
	}
	return nil
}

// getUpdates makes its own request. The library's poller confirms an update as soon as a
// handler starts on it.
func (a *adapter) getUpdates(ctx context.Context, offset int64) ([]update, error) {
	allowed, _ := json.Marshal(allowedUpdates)
	form := url.Values{"offset": {strconv.FormatInt(offset, 10)}, "timeout": {pollSeconds}, "allowed_updates": {string(allowed)}}
	address := a.Account.Connection.BaseURL() + "/bot" + a.api.Token() + "/getUpdates"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, a.failure(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := a.Client.Do(request)
	if err != nil {
		return nil, a.failure(err)
	}
	defer response.Body.Close()
	var answer struct {
		OK          bool     `json:"ok"`
		Result      []update `json:"result"`
		Description string   `json:"description"`
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		} `json:"parameters"`
	}
	switch err := json.NewDecoder(response.Body).Decode(&answer); {
	case err != nil:
		return nil, a.failure(err)
	case answer.OK:
		return answer.Result, nil
	case response.StatusCode == http.StatusTooManyRequests:
		wait := time.Duration(answer.Parameters.RetryAfter) * time.Second
		return nil, transport.RateLimited(wait, errors.New(answer.Description), a.api.Token())
	case strings.Contains(answer.Description, "webhook is active"):
		// An earlier run set it. Its pending updates stay for the next poll.
		if _, err := a.api.DeleteWebhook(ctx, &bot.DeleteWebhookParams{}); err != nil {
			return nil, a.failure(err)
		}
	}
	return nil, a.failure(errors.New(answer.Description))
}

// identify asks once for the bot's username, which mentions are made of.
func (a *adapter) identify(ctx context.Context) (*models.User, error) {
	if self := a.self.Load(); self != nil {
		return self, nil
	}
	self, err := a.api.GetMe(ctx)
	if err != nil {
		return nil, a.failure(err)
	}
	a.self.Store(self)
	return self, nil
}
