package googlechat

import (
	"net/http"

	fake "github.com/conform/conform/fakeplatforms"
)

func inSpace(handle func(*fake.Call, *fake.Chat) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		switch space := call.Chat("spaces/" + call.HTTP.PathValue("space")); {
		case space == nil:
			return call.Refuse(notMember)
		case call.Params().Malformed:
			return call.Refuse(badBody)
		default:
			return handle(call, space)
		}
	}
}

func spaceOnWire(space *fake.Chat) fake.Object {
	if space.Kind == fake.Direct {
		return fake.Object{"name": space.ID, "type": "DM", "spaceType": "DIRECT_MESSAGE", "singleUserBotDm": true}
	}
	return fake.Object{"name": space.ID, "type": "ROOM", "spaceType": "SPACE", "displayName": "Room", "spaceThreadingState": "THREADED_MESSAGES"}
}

func getSpace(_ *fake.Call, space *fake.Chat) fake.Response {
	return fake.JSON(http.StatusOK, spaceOnWire(space))
}

func listSpaces(call *fake.Call) fake.Response {
	var spaces []fake.Object
	for _, space := range call.Chats() {
		spaces = append(spaces, spaceOnWire(space))
	}
	return fake.JSON(http.StatusOK, fake.Object{"spaces": spaces})
}

func findDirect(call *fake.Call) fake.Response {
	if space := call.DirectWith(call.Params().Get("name")); space != nil {
		return getSpace(call, space)
	}
	return call.Refuse(spaceNotFound)
}
