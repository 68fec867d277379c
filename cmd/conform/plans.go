package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/internal/stored"
	"github.com/conform/conform/reports"
)

const defaultPlansDir = "conform-plans"

// planFolder is where a run saves the random plans that fail.
type planFolder struct {
	dir  string
	lost bool
}

// check is for a folder that was asked for. The default is not made until a plan has failed.
func (f *planFolder) check() error {
	if f.dir == defaultPlansDir {
		return nil
	}
	if err := stored.CheckWritable(filepath.Join(f.dir, "plan.json")); err != nil {
		return fmt.Errorf("--plans %s: %w", f.dir, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// save names each file by its content, so that no run replaces another plan. A plan that cannot be
// saved costs no report: its id still replays it, unshrunk.
func (f *planFolder) save(caseID string, file []byte) string {
	sum := sha256.Sum256(file)
	path := filepath.Join(f.dir, fmt.Sprintf("%s-%x.json", strings.ReplaceAll(caseID, "/", "-"), sum[:3]))
	if err := stored.Replace(path, func(w io.Writer) error { _, err := w.Write(file); return err }); err != nil {
		fmt.Fprintf(os.Stderr, "%s. Pass --plans to save it elsewhere.\n", reports.Printable(err.Error()))
		f.lost = true
		return ""
	}
	return path
}

// outcome keeps a run that passed, as one may with a baseline, from hiding a lost plan.
func (f *planFolder) outcome(err error) error {
	if err == nil && f.lost {
		return errors.New("the run passed, but a plan could not be saved")
	}
	return err
}

// readPlan gives nil for an argument that is a case's id, and no file.
func readPlan(argument string) (*crashsim.SavedPlan, error) {
	if info, err := os.Stat(argument); (err != nil || info.IsDir()) && !strings.EqualFold(filepath.Ext(argument), ".json") {
		return nil, nil
	}
	file, err := os.Open(argument)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no plan at %s: give the path that the run printed, or a case's id", argument)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := crashsim.ReadPlan(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan %s: %w", argument, err)
	}
	return &saved, nil
}
