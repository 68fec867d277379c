package nextcloudtalk

import (
	"encoding/xml"
	"net/http"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// envelope is around every answer.
type envelope struct {
	XMLName xml.Name `json:"-" xml:"ocs"`
	Meta    struct {
		Status  string `json:"status" xml:"status"`
		Code    int    `json:"statuscode" xml:"statuscode"`
		Message string `json:"message" xml:"message"`
	} `json:"meta" xml:"meta"`
	Data any `json:"data" xml:"data"`
}

func wantsJSON(call *fake.Call) bool {
	if format := call.Params().Get("format"); format != "" {
		return format == "json"
	}
	return strings.Contains(call.HTTP.Header.Get("Accept"), "application/json")
}

func (e envelope) response(asJSON bool) fake.Response {
	if asJSON {
		return fake.JSON(e.Meta.Code, fake.Object{"ocs": e})
	}
	if list, isList := e.Data.([]chatMessage); isList {
		e.Data = struct {
			Elements []chatMessage `xml:"element"`
		}{list}
	}
	if e.Data == nil {
		e.Data = ""
	}
	// These types always encode.
	body, _ := xml.Marshal(e)
	return fake.Response{Status: e.Meta.Code, ContentType: "application/xml; charset=utf-8", Body: append([]byte(xml.Header), body...)}
}

func answer(call *fake.Call, status int, data any) fake.Response {
	e := envelope{Data: data}
	e.Meta.Status, e.Meta.Code, e.Meta.Message = "ok", status, "OK"
	return e.response(wantsJSON(call))
}

func wordRefusal(refusal *fake.Refusal, asJSON bool) fake.Response {
	if refusal == noOCSHeader {
		return fake.JSON(http.StatusPreconditionFailed, fake.Object{"message": refusal.Text})
	}
	var e envelope
	e.Meta.Status, e.Meta.Code, e.Meta.Message = "failure", refusal.Status, refusal.Text
	return e.response(asJSON)
}
