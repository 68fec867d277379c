package fakeplatforms

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

// Webhook is where a platform posts a bot's events, and the secret that proves them.
type Webhook struct{ URL, Secret string }

// Pusher is a Dialect whose platform can post events to a webhook.
type Pusher interface {
	// Push words the request for an event. It runs with the world locked.
	Push(event *Event, secret string, proof Proof) (header http.Header, body []byte)
}

// Fussy is a Pusher whose platform does not take every 2xx for an acknowledgement.
type Fussy interface {
	Accepts(status int, body []byte) bool
}

// ErrNotLoopback refuses a webhook on another machine.
var ErrNotLoopback = errors.New("a fake posts only to http://127.0.0.1, http://[::1] or http://localhost")

// pushClient ignores proxy variables and redirects, so a push stays on this machine. It
// keeps no connection, since a port may pass from a killed process to another.
var pushClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       2 * time.Minute,
}

func checkLoopback(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" {
		return ErrNotLoopback
	}
	if ip, err := netip.ParseAddr(parsed.Hostname()); parsed.Hostname() != "localhost" && (err != nil || !ip.IsLoopback()) {
		return ErrNotLoopback
	}
	return nil
}

// Front lets the bot set any https webhook, whose pushes then go to a loopback address in plain
// HTTP. It stands for the proxy that ends TLS in front of a real bot.
func (a *Account) Front(address string) {
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	a.feed.front = address
}

func (f *feed) behindFront(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || f.front == "" {
		return address
	}
	return "http://" + f.front + parsed.RequestURI()
}

func (f *feed) pushesToWebhook() bool { return f.webhook.URL != "" && !f.away }

// Webhook is the bot's webhook. It is for dialects.
func (a *Account) Webhook() Webhook { return a.feed.webhook }

// SetWebhook has the caller's events posted to a loopback URL, or stops that if the
// URL is empty. It displaces an exclusive poll.
func (c *Call) SetWebhook(webhook Webhook) error {
	if webhook.URL != "" {
		if err := checkLoopback(c.Account.feed.behindFront(webhook.URL)); err != nil {
			return err
		}
	}
	if f := &c.Account.feed; c.admit() {
		f.webhook, f.away = webhook, false
		if webhook.URL != "" {
			f.subscribed, f.poll = true, nil
			f.news.Fire()
		}
	}
	return nil
}

// Reach says that the bot is running, and takes pushes at a loopback URL, as its owner
// would set on the platform's site. An empty URL leaves the webhook as it is, and so
// does one that the bot has set for itself.
func (a *Account) Reach(webhookURL string) error {
	w, f := a.world, &a.feed
	w.mu.Lock()
	defer w.mu.Unlock()
	if webhookURL != "" && webhookURL != f.webhook.URL && !f.pushesToWebhook() {
		if err := a.pointWebhook(webhookURL); err != nil {
			return err
		}
	}
	f.away = false
	w.pump()
	return nil
}

// MoveWebhook is Reach for a URL that takes the place of any webhook that the bot has.
func (a *Account) MoveWebhook(webhookURL string) error {
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	defer a.world.pump()
	return a.pointWebhook(webhookURL)
}

func (a *Account) pointWebhook(webhookURL string) error {
	if _, pushes := a.world.server.dialect.(Pusher); !pushes {
		return errors.New(a.world.server.profile.Title + " has no webhooks")
	}
	if err := checkLoopback(webhookURL); err != nil {
		return err
	}
	a.feed.webhook, a.feed.subscribed, a.feed.away = Webhook{URL: webhookURL, Secret: a.WebhookSecret}, true, false
	return nil
}

// Forge posts the bot's webhook an event for a message that no one wrote, and returns
// the message's id. It returns "" if the bot has no webhook, or none with a secret, or
// if a freeze or a fault stops the offer.
func (a *Account) Forge(message Message, proof Proof) string {
	w := a.world
	w.mu.Lock()
	defer w.mu.Unlock()
	if !a.feed.pushesToWebhook() || a.feed.webhook.Secret == "" {
		return ""
	}
	chat := w.chat(message.Chat)
	message.ID, message.Sender = "", chat.Human
	w.name(chat, &message)
	message.SentAt = proof.Time()
	event := &Event{Kind: Posted, Bot: a, Chat: chat, Message: message, At: message.SentAt}
	if _, across := w.hand(Offered, ViaWebhook, event); !across {
		return ""
	}
	w.post(event, proof)
	return message.ID
}

// post pushes an event, and takes a 2xx for its acknowledgement.
func (w *World) post(event *Event, proof Proof) {
	webhook, life, offer := event.Bot.feed.webhook, w.thaws, event.Offers
	webhook.URL = event.Bot.feed.behindFront(webhook.URL)
	header, body := w.server.dialect.(Pusher).Push(event, webhook.Secret, proof)
	event.Bot.feed.posting++
	go func() {
		answer, accepted := w.server.send(webhook.URL, header, body)
		w.mu.Lock()
		defer w.mu.Unlock()
		if event.Bot.feed.posting--; w.thaws != life || event.settled {
			w.pump()
			return
		}
		if accepted {
			_, accepted = w.hand(Acknowledged, ViaWebhook, event)
		}
		switch {
		// The answer to a forged push goes to the forger.
		case proof == Genuine && accepted:
			w.runEnclosed(event.Bot, answer)
		case proof != Genuine && !accepted:
			w.hand(Missed, ViaWebhook, event)
		case !accepted && event.open && event.Offers == offer:
			w.miss(event)
		}
		w.pump()
	}()
}

func (s *Server) send(address string, header http.Header, body []byte) (answer pushAnswer, accepted bool) {
	request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return answer, false
	}
	request.Header = header
	response, err := pushClient.Do(request)
	if err != nil {
		return answer, false
	}
	defer response.Body.Close()
	_, encloses := s.dialect.(Encloser)
	limit := int64(maxPushAnswerBytes)
	if encloses {
		limit = MaxBodyBytes
	}
	answer.header = response.Header
	if answer.body, err = io.ReadAll(io.LimitReader(response.Body, limit)); err != nil && encloses {
		// Half a call is no acknowledgement.
		return answer, false
	}
	if fussy, ok := s.dialect.(Fussy); ok {
		return answer, fussy.Accepts(response.StatusCode, answer.body)
	}
	return answer, response.StatusCode/100 == 2
}
