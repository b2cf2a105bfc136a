//go:build !windows

package signal

import "syscall"

const (
	errConnRefused     = syscall.ECONNREFUSED
	errNetUnreachable  = syscall.ENETUNREACH
	errHostUnreachable = syscall.EHOSTUNREACH
)
