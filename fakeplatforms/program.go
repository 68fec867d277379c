package fakeplatforms

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Program is a Liner whose clients start a program, and speak to that. The program only carries
// lines to the server, since it dies with its client and the world must not.
type Program interface {
	Liner
	// Script is the program. An account's settings give its path as cliPath.
	Script() (name string, text []byte)
}

// install puts the dialect's program, if it has one, in a folder of its own.
func (s *Server) install() error {
	program, ok := s.dialect.(Program)
	if !ok {
		return nil
	}
	name, text := program.Script()
	dir, err := os.MkdirTemp("", "conform-"+name+"-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for the program %s: %w", name, err)
	}
	s.program = filepath.Join(dir, name)
	if err := os.WriteFile(s.program, text, 0o700); err != nil { //nolint:gosec // It is to be run.
		return errors.Join(fmt.Errorf("cannot write the program %s: %w", name, err), os.RemoveAll(dir))
	}
	return nil
}

func (s *Server) uninstall() {
	if s.program != "" {
		_ = os.RemoveAll(filepath.Dir(s.program))
	}
}
