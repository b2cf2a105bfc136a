//go:build !linux

package main

import "errors"

func (relayCommand) Run() error {
	return errors.New("the relay benchmark reads its figures from Linux's /proc, and runs only there")
}
