//go:build !js

package session

import "github.com/shunt/shunt/signal"

func thisDevice() signal.Device { return "" }
