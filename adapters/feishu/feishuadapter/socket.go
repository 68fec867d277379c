package feishuadapter

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
)

// The fields of a frame, which is a protocol buffer, and those of each of its headers.
const (
	fieldSeqID, fieldLogID, fieldService, fieldMethod, fieldHeader, fieldPayload = 1, 2, 3, 4, 5, 8
	fieldKey, fieldValue                                                         = 1, 2
)

func (a *adapter) connect(ctx context.Context) error {
	var endpoint struct {
		Data struct {
			URL          string
			ClientConfig struct{ PingInterval int }
		}
	}
	login := object{"AppID": a.Account.Connection["appId"], "AppSecret": a.Account.Connection.Token()}
	if _, err := a.bySecret.Do(ctx, transport.Call{Path: "/callback/ws/endpoint", JSON: login}, &endpoint); err != nil {
		return err
	}
	address, err := url.Parse(endpoint.Data.URL)
	if err != nil {
		return err
	}
	service, _ := strconv.ParseUint(address.Query().Get("service_id"), 10, 32)
	interval := time.Duration(max(endpoint.Data.ClientConfig.PingInterval, 1)) * time.Second
	return listen.Socket{Client: a.Client, URL: endpoint.Data.URL, Silence: 2 * interval}.Run(ctx, func(ctx context.Context, conn *listen.Conn) error {
		conn.Beat(ctx, interval, interval, func(ctx context.Context) error { return conn.Write(ctx, websocket.MessageBinary, ping(service)) })
		return a.read(ctx, conn)
	})
}

// read answers an event with its own frame, once the engine has it.
func (a *adapter) read(ctx context.Context, conn *listen.Conn) error {
	// A large event comes as several frames in a row.
	var whole []byte
	for {
		frame, err := conn.Frame(ctx)
		if err != nil {
			return err
		}
		headers, payload, rest := open(frame)
		if headers["type"] != "event" {
			continue
		} else if headers["seq"] == "0" {
			whole = nil
		}
		whole = append(whole, payload...)
		var event envelope
		if json.Unmarshal(whole, &event) != nil {
			continue
		}
		answer := fmt.Appendf(nil, `{"code":%d}`, a.Pass(ctx, a.eventOf(event)))
		if err := conn.Write(ctx, websocket.MessageBinary, appendBytes(rest, fieldPayload, answer)); err != nil {
			return err
		}
	}
}

// open takes a frame apart. Rest is the frame without its payload.
func open(frame []byte) (headers map[string]string, payload, rest []byte) {
	headers = map[string]string{}
	eachField(frame, func(field protowire.Number, value, encoded []byte) {
		if field == fieldPayload {
			payload = value
			return
		}
		if rest = append(rest, encoded...); field == fieldHeader {
			pair := map[protowire.Number]string{}
			eachField(value, func(field protowire.Number, value, _ []byte) { pair[field] = string(value) })
			headers[pair[fieldKey]] = pair[fieldValue]
		}
	})
	return headers, payload, rest
}

// eachField gives a value only for a field of bytes, and stops at one that is malformed.
func eachField(message []byte, visit func(field protowire.Number, value, encoded []byte)) {
	for {
		field, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return
		}
		var value []byte
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(message[protowire.SizeTag(field):])
		}
		visit(field, value, message[:length])
		message = message[length:]
	}
}

func ping(service uint64) (frame []byte) {
	for field, value := range map[protowire.Number]uint64{fieldSeqID: 0, fieldLogID: 0, fieldService: service, fieldMethod: 0} {
		frame = protowire.AppendVarint(protowire.AppendTag(frame, field, protowire.VarintType), value)
	}
	return appendBytes(frame, fieldHeader, appendBytes(appendBytes(nil, fieldKey, []byte("type")), fieldValue, []byte("ping")))
}

func appendBytes(out []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(out, field, protowire.BytesType), value)
}
