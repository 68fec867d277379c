package mattermost

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

type postList struct {
	Order []string        `json:"order"`
	Posts map[string]post `json:"posts"`
	// Next is the post after the newest here, and Previous the one before the oldest.
	Next     string `json:"next_post_id"`
	Previous string `json:"prev_post_id"`
}

// listOf puts the newest first. It adds the roots of replies to Posts, and not to Order.
func listOf(chat *fake.Chat, oldestFirst []*fake.Message) postList {
	list := postList{Order: []string{}, Posts: map[string]post{}}
	for _, m := range slices.Backward(oldestFirst) {
		list.Order, list.Posts[m.ID] = append(list.Order, m.ID), onWire(m)
		if root := chat.Visible(m.Thread); root != nil && list.Posts[root.ID].ID == "" {
			list.Posts[root.ID] = onWire(root)
		}
	}
	return list
}

func postsIn(chat *fake.Chat, keep func(*fake.Message) bool) []*fake.Message {
	return slices.DeleteFunc(slices.Clone(chat.Timeline()), func(m *fake.Message) bool { return m.Hidden || !keep(m) })
}

func getThread(call *fake.Call) fake.Response {
	m, chat := findPost(call)
	if m == nil {
		return call.Refuse(unknownPost)
	}
	root := cmp.Or(m.Thread, m.ID)
	return fake.JSON(http.StatusOK, listOf(chat, postsIn(chat, func(m *fake.Message) bool { return !m.Deleted && cmp.Or(m.Thread, m.ID) == root })))
}

func getPosts(call *fake.Call) fake.Response {
	chat, params := call.Chat(call.HTTP.PathValue("channel")), call.Params()
	if chat == nil {
		return call.Refuse(forbidden)
	}
	if since := number(params, "since"); since > 0 {
		changed := postsIn(chat, func(m *fake.Message) bool { return updatedAt(m) > int64(since) })
		return fake.JSON(http.StatusOK, listOf(chat, changed[:min(len(changed), sinceLimit)]))
	}
	all := postsIn(chat, func(m *fake.Message) bool { return !m.Deleted })
	from, to := pageOf(chat, all, params)
	list := listOf(chat, all[from:to])
	if from < to && from > 0 {
		list.Previous = all[from-1].ID
	}
	if from < to && to < len(all) {
		list.Next = all[to].ID
	}
	return fake.JSON(http.StatusOK, list)
}

// pageOf counts pages away from the post that after or before names, or from the newest.
func pageOf(chat *fake.Chat, all []*fake.Message, params *fake.Params) (from, to int) {
	size := min(cmp.Or(number(params, "per_page"), defaultPage), pageLimit)
	skipped := min(number(params, "page"), len(all)) * size
	placeOf := func(serial int) int {
		i, _ := slices.BinarySearchFunc(all, serial, func(m *fake.Message, serial int) int { return m.Serial - serial })
		return i
	}
	name := cmp.Or(params.Get("after"), params.Get("before"))
	switch cursor := chat.Message(name); {
	case name == "":
		to = len(all)
	case cursor == nil:
		return 0, 0
	case params.Get("after") != "":
		from = min(placeOf(cursor.Serial+1)+skipped, len(all))
		return from, min(from+size, len(all))
	default:
		to = placeOf(cursor.Serial)
	}
	to = max(0, to-skipped)
	return max(0, to-size), to
}

func number(params *fake.Params, name string) int {
	n, _ := strconv.Atoi(params.Get(name))
	return max(n, 0)
}
