//go:build !js

package certs

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"go.uber.org/zap/zapcore"
)

// slogCore is a zap core that passes certmagic's log to the relay's.
type slogCore struct{ log *slog.Logger }

func (slogCore) Enabled(level zapcore.Level) bool { return level >= zapcore.InfoLevel }
func (slogCore) Sync() error                      { return nil }

func (c slogCore) With(fields []zapcore.Field) zapcore.Core {
	return slogCore{slog.New(c.log.Handler().WithAttrs(attrs(fields)))}
}

func (c slogCore) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if !c.Enabled(entry.Level) {
		return checked
	}
	return checked.AddCore(entry, c)
}

func (c slogCore) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	// Both count from zero at Info, and slog in steps of four.
	level := min(slog.Level(entry.Level)*4, slog.LevelError)
	c.log.LogAttrs(context.Background(), level, entry.Message, attrs(fields)...)
	return nil
}

func attrs(fields []zapcore.Field) []slog.Attr {
	encoder := zapcore.NewMapObjectEncoder()
	for _, field := range fields {
		field.AddTo(encoder)
	}
	var list []slog.Attr
	for _, key := range slices.Sorted(maps.Keys(encoder.Fields)) {
		list = append(list, slog.Any(key, encoder.Fields[key]))
	}
	return list
}
