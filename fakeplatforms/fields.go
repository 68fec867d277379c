package fakeplatforms

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Field is one value in a request, in a form that does not depend on how the request was encoded.
type Field struct {
	// Name is its path through nested JSON, such as "blocks/0/type".
	Name, Value string
	// Hidden says that it is part of a key or a tag, which no human sees.
	Hidden bool
}

// FieldRole is what a field means to the platform.
type FieldRole int

// The roles.
const (
	PlainField FieldRole = iota
	HiddenField
	// IdleField is one that says nothing, as when it spells out a default.
	IdleField
)

// KeepFields has the ledger hold the fields of the bot's requests from now on.
func (a *Account) KeepFields() {
	a.world.mu.Lock()
	defer a.world.mu.Unlock()
	a.keepsFields = true
}

// fields lists the request's fields by name. It leaves out credentials, the idempotency key and
// files, however they are given: a message shows which it has.
func (c *Call) fields() (fields []Field) {
	var add func(name, value string)
	add = func(name, value string) {
		if nested := gjson.Parse(value); (nested.IsObject() || nested.IsArray() && len(nested.Array()) > 0) && ValidJSON(value) {
			nested.ForEach(func(key, inner gjson.Result) bool {
				if nested.IsArray() {
					key.Str = strconv.Itoa(int(key.Num))
				}
				add(strings.TrimPrefix(name+"/"+key.Str, "/"), inner.String())
				return true
			})
			return
		}
		_, isFile := c.File(value)
		role := c.server.profile.RoleOf(name, value)
		if value != "" && value != c.record.Key && !isFile && !strings.Contains(value, c.Account.Secret) && role != IdleField {
			fields = append(fields, Field{name, value, role == HiddenField})
		}
	}
	params := c.Params()
	for _, f := range params.fields {
		add(f.name, f.value)
	}
	// Some platforms read JSON whatever the body is declared to be.
	if !params.JSON && ValidJSON(c.Body) {
		add("", string(c.Body))
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}
