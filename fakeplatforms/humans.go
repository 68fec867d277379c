package fakeplatforms

import (
	"slices"
	"strconv"
)

// Human is the user id of the world's first person, who is in its first direct chat and in every room.
func (a *Account) Human() string { return a.world.human }

// Human is that of [Account.Human].
func (c *Call) Human() string { return c.world.human }

// Humans lists the user ids of the world's people, oldest first. It is for dialects.
func (a *Account) Humans() []string {
	ids := []string{a.world.human}
	for _, chat := range a.world.chats {
		if chat.Human != a.world.human {
			ids = append(ids, chat.Human)
		}
	}
	return ids
}

// IsHuman reports whether a user is one of the world's people. It is for dialects.
func (a *Account) IsHuman(id string) bool {
	return id == a.world.human || a.world.directWith(id) != nil
}

// Username is a name that no other of the world's people has: alice, alice2 and so on. It is
// for dialects.
func (a *Account) Username(human string) string {
	if human == a.world.human {
		return "alice"
	}
	return "alice" + strconv.Itoa(slices.Index(a.Humans(), human)+1)
}

// DirectWith is [Call.Chat] for the direct chat with a human.
func (c *Call) DirectWith(human string) *Chat {
	if chat := c.world.directWith(human); chat != nil {
		return c.Chat(chat.ID)
	}
	return nil
}

func (w *World) directWith(human string) *Chat {
	for _, chat := range w.chats {
		if chat.Kind == Direct && chat.Human == human {
			return chat
		}
	}
	return nil
}
