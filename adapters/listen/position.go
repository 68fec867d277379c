package listen

import (
	"github.com/conform/conform/adapters/state"
	"github.com/conform/conform/lifecycle"
)

const positionName = "position"

// LoadPosition reads what SavePosition last stored, or the zero value.
func LoadPosition[Position any](account lifecycle.Account) (Position, error) {
	return state.Load[Position](account, positionName)
}

// SavePosition stores where in its events an account is. Save only a position whose events
// the engine has answered.
func SavePosition(account lifecycle.Account, position any) error {
	return state.Save(account, positionName, position)
}
