//go:build unix

package main

import (
	"errors"
	"os"
	"syscall"
)

func enableEscapes(*os.File) bool { return true }

func isRunning(id int) bool { return !errors.Is(syscall.Kill(id, 0), syscall.ESRCH) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
