package signal

import "golang.org/x/sys/windows"

// Sockets on Windows have error numbers of their own.
const (
	errConnRefused     = windows.WSAECONNREFUSED
	errNetUnreachable  = windows.WSAENETUNREACH
	errHostUnreachable = windows.WSAEHOSTUNREACH
)
