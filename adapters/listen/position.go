package listen

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/conform/conform/lifecycle"
)

func positionPath(account lifecycle.Account) string {
	return filepath.Join(account.StateDir, "position.json")
}

// LoadPosition reads what SavePosition last stored, or the zero value.
func LoadPosition[Position any](account lifecycle.Account) (position Position, err error) {
	data, err := os.ReadFile(positionPath(account))
	if errors.Is(err, fs.ErrNotExist) {
		return position, nil
	} else if err != nil {
		return position, err
	}
	return position, json.Unmarshal(data, &position)
}

// SavePosition stores where in its events an account is. A kill leaves the old position or
// the new one. Save only a position whose events the engine has answered.
func SavePosition(account lifecycle.Account, position any) error {
	data, err := json.Marshal(position)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(account.StateDir, "position-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), positionPath(account))
}
