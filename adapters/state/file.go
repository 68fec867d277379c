package state

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/conform/conform/lifecycle"
)

func pathOf(account lifecycle.Account, name string) string {
	return filepath.Join(account.StateDir, name+".json")
}

// Load reads what Save last stored under a name, or the zero value.
func Load[Value any](account lifecycle.Account, name string) (value Value, err error) {
	data, err := os.ReadFile(pathOf(account, name))
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err != nil {
		return value, err
	}
	err = json.Unmarshal(data, &value)
	return value, err
}

// Save stores a value as JSON. A kill leaves the old value or the new one.
func Save(account lifecycle.Account, name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(account.StateDir, name+"-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), pathOf(account, name))
}
