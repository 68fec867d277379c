package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/conform/conform/reports"
)

// checkReportPaths finds out before a run whether its reports can be written.
func checkReportPaths(paths []string) error {
	for _, path := range paths {
		if _, err := reports.FormatOf(path); err != nil {
			return fmt.Errorf("--report %s: %w", path, err)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("--report %s: that is a folder", path)
		}
		draft, err := draftOf(path)
		if err != nil {
			return err
		}
		if err := errors.Join(draft.Close(), os.Remove(draft.Name())); err != nil {
			return err
		}
	}
	return nil
}

func draftOf(path string) (*os.File, error) {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".conform-report-")
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return draft, nil
}

func cannotWrite(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func writeReports(paths []string, report *reports.Report) error {
	for _, path := range paths {
		write, err := reports.FormatOf(path)
		if err != nil {
			return err
		}
		if err := replaceFile(path, func(w io.Writer) error { return write(w, report) }); err != nil {
			return err
		}
	}
	return nil
}

// replaceFile replaces a file whole, so a failed write leaves the old one.
func replaceFile(path string, write func(io.Writer) error) error {
	draft, err := draftOf(path)
	if err != nil {
		return err
	}
	if err = errors.Join(write(draft), draft.Chmod(0o644), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return cannotWrite(path, err)
	}
	return nil
}
