//go:build !linux && !darwin && !freebsd && !windows

package disk

func roomAt(string) room { return unknown }
