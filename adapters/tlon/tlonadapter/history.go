package tlonadapter

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/conform/conform/adapters/transport"
)

const (
	pageSize = 100
	// clockSkew is how far another author's clock may lag behind ours.
	clockSkew = 5 * time.Minute
	// hostPatience bounds the last of the doubling waits for a channel's host.
	hostPatience = 2 * time.Second
)

// entry is a post, which has an essay, or a reply, which has a memo.
type entry struct {
	Seal        struct{ ID string }
	Revision    string
	Essay, Memo *memo
}

func (e entry) memo() *memo {
	if e.Essay != nil {
		return e.Essay
	}
	return e.Memo
}

func postsPath(nest string) string { return "/scry/channels/v4/" + nest + "/posts" }

func repliesPath(nest, post string) string {
	return postsPath(nest) + "/post/id/" + dotted(post) + "/replies"
}

// awaitPost gives the id that the host has made for the bot's post of that date.
func (a *adapter) awaitPost(ctx context.Context, nest, thread string, sent int64) (string, error) {
	for wait := 50 * time.Millisecond; wait < hostPatience; wait *= 2 {
		if id, err := a.search(ctx, nest, thread, sent); id != "" || err != nil {
			return id, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return "", errors.New("the channel's host has not yet taken the post, or has turned it down")
}

func (a *adapter) search(ctx context.Context, nest, thread string, sent int64) (string, error) {
	for from := "/newest"; ; {
		page, err := a.page(ctx, nest, thread, from+"/"+strconv.Itoa(pageSize))
		recent := false
		for _, e := range page {
			if m := e.memo(); m != nil && m.Sent == sent && m.ship() == a.ship {
				return undotted(e.Seal.ID), nil
			} else if m == nil || m.Sent >= sent-clockSkew.Milliseconds() {
				recent = true
			}
		}
		if err != nil || len(page) < pageSize || !recent {
			return "", err
		}
		from = "/older/" + dotted(undotted(slices.Min(slices.Collect(maps.Keys(page)))))
	}
}

// page reads the posts of a channel, or the replies to one, by their times.
func (a *adapter) page(ctx context.Context, nest, thread, span string) (map[string]entry, error) {
	var page struct{ Posts map[string]entry }
	path, into := postsPath(nest)+span+"/outline.json", any(&page)
	if thread != "" {
		path, into = repliesPath(nest, thread)+span+".json", &page.Posts
	}
	_, err := a.do(ctx, transport.Call{Method: http.MethodGet, Path: path}, into)
	return page.Posts, err
}

func undotted(id string) string { return strings.ReplaceAll(id, ".", "") }
