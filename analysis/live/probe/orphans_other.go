//go:build unix && !linux

package probe

import "syscall"

// Only Linux lets a process adopt the descendants that leave its children's groups.

func adoptOrphans(*syscall.SysProcAttr) {}

func endOrphans() {}
