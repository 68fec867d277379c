package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/conform/conform/internal/disk"
	"github.com/conform/conform/internal/stored"
	"github.com/conform/conform/reports"
)

// terminalFormat writes a report for people, with or without colour.
type terminalFormat func(io.Writer, *reports.Report, bool) error

// checkReportPaths finds out before a run whether its reports can be written, to stdout too.
func checkReportPaths(paths []string) error { return checkPaths(paths, reports.FormatOf) }

func checkPaths[F any](paths []string, formatOf func(string) (F, error)) error {
	for _, path := range paths {
		if _, err := formatOf(path); err != nil {
			return fmt.Errorf("--report %s: %w", path, err)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("--report %s: that is a folder", path)
		}
		if err := stored.CheckWritable(path); err != nil {
			return err
		}
	}
	return checkStdout()
}

// checkStdout writes nothing, which fails on a full device or a file that is open only for reading.
func checkStdout() error {
	// Elsewhere an empty write may read as the end, and the name leads to the disk of /dev.
	if runtime.GOOS != "linux" {
		return nil
	}
	_, err := os.Stdout.Write(nil)
	if info, _ := os.Stdout.Stat(); err == nil && info != nil && info.Mode().IsRegular() {
		err = disk.CheckOutput(os.Stdout.Name())
	}
	if err != nil {
		return fmt.Errorf("cannot write to stdout: %w", cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// checkedWriter remembers a failed write, for a caller that takes no notice of one.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

func writeFiles[T any, F ~func(io.Writer, T) error](paths []string, formatOf func(string) (F, error), content T) error {
	for _, path := range paths {
		write, err := formatOf(path)
		if err != nil {
			return err
		}
		if err := stored.Replace(path, func(w io.Writer) error { return write(w, content) }); err != nil {
			return err
		}
	}
	return nil
}

// publish writes a report to its files and to stdout, and gives the exit code of its verdict.
func publish(report *reports.Report, paths []string, show terminalFormat) error {
	if err := errors.Join(writeFiles(paths, reports.FormatOf, report), show(os.Stdout, report, useColor(os.Stdout))); err != nil {
		return err
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		if err := reports.WriteAnnotations(os.Stdout, report); err != nil {
			return err
		}
	}
	return map[reports.Verdict]error{reports.Broken: exitCode(exitBroken), reports.NoVerdict: exitCode(exitNoVerdict)}[report.Verdict]
}
