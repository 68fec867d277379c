package feishu

import (
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protowire"

	fake "github.com/conform/conform/fakeplatforms"
)

// The fields of a frame, which is a protocol buffer, and those of each of its headers.
const (
	fieldSeqID, fieldLogID, fieldService, fieldMethod, fieldHeader, fieldPayload = 1, 2, 3, 4, 5, 8
	fieldKey, fieldValue                                                         = 1, 2
)

const (
	controlFrame, dataFrame = 0, 1
	serviceID               = 33554678
)

// clientConfig is in seconds. Clients take their pause before a new connection from it.
var clientConfig = fake.Object{"PingInterval": 90, "ReconnectCount": -1, "ReconnectInterval": 1, "ReconnectNonce": 0}

func getSocketEndpoint(call *fake.Call) fake.Response {
	if call.Params().Get("AppID") != appID(call.Account) {
		return call.Refuse(badToken)
	}
	url := call.SocketURL() + "/ws/v2?device_id=" + strconv.FormatInt(call.NewSerial(), 10) + "&service_id=" + strconv.Itoa(serviceID) + "&ticket=" + call.Account.Handle
	return answer(fake.Object{"URL": url, "ClientConfig": clientConfig})
}

func openSocket(*fake.Call) fake.Response {
	return fake.Response{Socket: &fake.SocketDialect{
		Binary: true, Opened: func(socket *fake.Socket) { socket.Subscribe(0) }, Received: received,
		Frame: func(_ *fake.Socket, event *fake.Event) []byte {
			id := strconv.Itoa(event.Number)
			return frame(dataFrame, envelopeOf(event, fake.Genuine), "type", "event", "message_id", id, "sum", "1", "seq", "0", "trace_id", id)
		},
	}}
}

// received takes a ping, or an event's own frame with the code 200 for its payload.
func received(socket *fake.Socket, data []byte) {
	fields, headers := bytesIn(data), map[string]string{}
	for _, header := range fields[fieldHeader] {
		if pair := bytesIn(header); len(pair[fieldKey]) == 1 && len(pair[fieldValue]) == 1 {
			headers[string(pair[fieldKey][0])] = string(pair[fieldValue][0])
		}
	}
	number, err := strconv.Atoi(headers["message_id"])
	if payload := fields[fieldPayload]; headers["type"] == "ping" {
		socket.Send(frame(controlFrame, fake.Encode(clientConfig), "type", "pong"))
	} else if err == nil && len(payload) == 1 && gjson.GetBytes(payload[0], "code").Int() == http.StatusOK {
		socket.Acknowledge(number)
	}
}

// frame takes the headers as names and values in turn.
func frame(method uint64, payload []byte, headers ...string) (out []byte) {
	for _, field := range [][2]uint64{{fieldSeqID, 0}, {fieldLogID, 0}, {fieldService, serviceID}, {fieldMethod, method}} {
		out = protowire.AppendVarint(protowire.AppendTag(out, protowire.Number(field[0]), protowire.VarintType), field[1])
	}
	for i := 0; i < len(headers); i += 2 {
		out = appendBytes(out, fieldHeader, appendBytes(appendBytes(nil, fieldKey, []byte(headers[i])), fieldValue, []byte(headers[i+1])))
	}
	return appendBytes(out, fieldPayload, payload)
}

func appendBytes(out []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(out, field, protowire.BytesType), value)
}

// bytesIn gives the fields of a message that hold bytes, or none if it is malformed.
func bytesIn(message []byte) map[protowire.Number][][]byte {
	fields := map[protowire.Number][][]byte{}
	for len(message) > 0 {
		field, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil
		} else if kind == protowire.BytesType {
			_, _, tagLength := protowire.ConsumeTag(message)
			value, _ := protowire.ConsumeBytes(message[tagLength:])
			fields[field] = append(fields[field], value)
		}
		message = message[length:]
	}
	return fields
}
