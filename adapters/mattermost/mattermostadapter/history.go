package mattermostadapter

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

// clockSkew is how far the server's clock may lag behind ours.
const clockSkew = 5 * time.Minute

// Reconcile answers not_sent only after reading every post that could be the one.
func (a *adapter) Reconcile(ctx context.Context, request lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	key := a.keyOf(request.SendRequest)
	posts, err := a.postedSince(ctx, request.Message.Target.ID, request.Since.Time().Add(-clockSkew).UnixMilli())
	for _, p := range posts {
		if p.Props[keyProp] == key {
			return lifecycle.Finding{Status: lifecycle.FoundSent, Parts: p.parts(request.Unit.Kind)}, nil
		}
	}
	if err != nil {
		return transport.Unresolved(err)
	}
	return lifecycle.Finding{Status: lifecycle.FoundNothing}, nil
}

// postedSince gives the newest first, and with an error what it had read. It pages, since the
// server's own "since" stops at 1,000 posts without saying which it left out.
func (a *adapter) postedSince(ctx context.Context, channel string, since int64) (posts []post, err error) {
	query := url.Values{"per_page": {"200"}}
	for {
		var page struct {
			Order    []string
			Posts    map[string]post
			Previous string `json:"prev_post_id"`
		}
		if _, err := a.api.Do(ctx, transport.Call{Method: http.MethodGet, Path: transport.Path("channels", channel, "posts"), Query: query}, &page); err != nil {
			return posts, err
		} else if page.Order == nil {
			return posts, transport.Unanswered(errors.New("the answer is no list of posts"))
		}
		for _, id := range page.Order {
			if page.Posts[id].CreateAt < since {
				return posts, nil
			}
			posts = append(posts, page.Posts[id])
		}
		if page.Previous == "" || len(page.Order) == 0 {
			return posts, nil
		}
		query.Set("before", page.Order[len(page.Order)-1])
	}
}
