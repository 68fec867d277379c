package zalopersonaladapter

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const (
	clientType, clientVersion = "30", "685"
	// deviceKey is the same in every copy of the web client.
	deviceKey = "3FC4F0D2AB50057BCE0D90D9187A22B1"
)

var errNoServices = errors.New("the login's answer does not name Zalo's hosts")

type object = map[string]any

// session is what a login gives.
type session struct {
	UID      string
	Secret   []byte                         `json:"zpw_enk"`
	Sockets  []string                       `json:"zpw_ws"`
	Services struct{ Chat, Group []string } `json:"zpw_service_map_v3"`

	key cipher.Block
}

func versioned() url.Values { return url.Values{"zpw_type": {clientType}, "zpw_ver": {clientVersion}} }

// login keeps the first session that it gets. A failure of its own sends nothing.
func (a *adapter) login(ctx context.Context) (*session, error) {
	a.loggingIn.Lock()
	defer a.loggingIn.Unlock()
	if a.session != nil {
		return a.session, nil
	}
	var s session
	key, query := loginQuery(a.Account.Connection["imei"])
	err := a.call(ctx, key, transport.Call{Method: http.MethodGet, Path: a.Account.Connection.BaseURL() + "/api/login/getLoginInfo", Query: query}, &s)
	if err != nil {
		return nil, transport.BeforePost(err)
	}
	if s.key, err = aes.NewCipher(s.Secret); err != nil || min(len(s.Sockets), len(s.Services.Chat), len(s.Services.Group)) == 0 {
		return nil, transport.Refused(lifecycle.KindAuth, cmp.Or(err, errNoServices))
	}
	a.session = &s
	return a.session, nil
}

// loginQuery also gives the key that the server will make from it.
func loginQuery(imei string) (cipher.Block, url.Values) {
	now := time.Now().UnixMilli()
	zcid := fmt.Sprintf("%X", seal(keyOf(deviceKey), fmt.Appendf(nil, "%s,%s,%d", clientType, imei, now)))
	extension := hash(rand.Text())[:12]
	key := keyOf(pick(strings.ToUpper(hash(extension)), 8, 2) + pick(zcid, 12, 2) + pick(zcid, 12, -2))
	fields := map[string]string{
		"zcid": zcid, "zcid_ext": extension, "enc_ver": "v2", "type": clientType, "client_version": clientVersion,
		"params": sealParams(key, object{"computer_name": "Web", "imei": imei, "language": "vi", "ts": now}),
	}
	query, signed := versioned(), []string{"zsecure", "getlogininfo"}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		query.Set(name, fields[name])
		signed = append(signed, fields[name])
	}
	query.Set("signkey", hash(strings.Join(signed, "")))
	return key, query
}

func sealParams(key cipher.Block, params object) string {
	// Strings and numbers always encode.
	plain, _ := json.Marshal(params)
	return base64.StdEncoding.EncodeToString(seal(key, plain))
}

// layer is an answer, or the one that is sealed in its Data. Either may hold the error.
type layer[Data any] struct {
	Code    int    `json:"error_code"`
	Message string `json:"error_message"`
	Data    Data
}

var kinds = map[int]lifecycle.FailureKind{
	114: lifecycle.KindInvalidPayload, 122: lifecycle.KindPermission, 123: lifecycle.KindPermission, 221: lifecycle.KindRateLimit, 600: lifecycle.KindAuth,
}

// call takes a whole URL as the Path, since each service has its own host.
func (a *adapter) call(ctx context.Context, key cipher.Block, call transport.Call, into any) error {
	var outer layer[[]byte]
	cookie := a.Account.Connection.Token()
	if _, err := (transport.API{Client: a.Client, Header: a.header, Secret: cookie}).Do(ctx, call, &outer); err != nil {
		return err
	}
	inner := layer[any]{Code: outer.Code, Message: outer.Message, Data: into}
	if outer.Code == 0 {
		if err := unseal(key, outer.Data, &inner); err != nil {
			return transport.Unanswered(err)
		}
	}
	if inner.Code == 0 {
		return nil
	}
	err := fmt.Errorf("the platform answered with error %d: %s", inner.Code, inner.Message)
	if kind, known := kinds[inner.Code]; known {
		return transport.Refused(kind, err, cookie)
	}
	return transport.Unanswered(err, cookie)
}
