//go:build !js

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/shunt/shunt/cmd/internal/picture"
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/arenas"
)

type arenaCommand struct {
	Export  arenaExportCommand  `cmd:"" help:"Print an arena as a file, to start your own from."`
	Check   arenaCheckCommand   `cmd:"" help:"Say what is wrong with arena files."`
	Picture arenaPictureCommand `cmd:"" help:"Draw an arena as a PNG."`
}

func (a *app) arenas() arenas.Library {
	return arenas.Library{Storage: arenas.Dir(filepath.Join(a.dir, "arenas"))}
}

// findArena looks up a name or a path that was given to a command.
func (a *app) findArena(name string) (*game.Map, error) {
	m, err := a.arenas().Find(name)
	if err != nil {
		return nil, badFile(err)
	}
	return m, nil
}

type arenaExportCommand struct {
	Name string `arg:"" help:"One of your arenas, a file, or: ${arenas}."`
}

func (c *arenaExportCommand) Run(a *app, parsed *kong.Context) error {
	m, err := a.findArena(c.Name)
	if err == nil {
		_, err = parsed.Stdout.Write(m.Document().Encode())
	}
	return err
}

type arenaCheckCommand struct {
	Files []string `arg:"" name:"file" help:"Files, or names of arenas."`
}

type arenaEvent struct {
	File     string   `json:"file"`
	Name     string   `json:"name"`
	Mode     string   `json:"mode"`
	Rules    []string `json:"rules"`
	Pieces   int      `json:"pieces"`
	Warnings []string `json:"warnings"`
}

func (arenaEvent) kind() string { return "arena" }

func (e arenaEvent) String() string {
	text := fmt.Sprintf("%s: %q can be played (%s: %s; pieces: %d)", e.File, e.Name, e.Mode, strings.Join(e.Rules, ", "), e.Pieces)
	for _, warning := range e.Warnings {
		text += "\n" + e.File + ": warning: " + warning
	}
	return text
}

func (c *arenaCheckCommand) Run(a *app) error {
	var failures []error
	for _, file := range c.Files {
		m, err := a.arenas().Find(file)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		e := arenaEvent{File: file, Name: m.About().Name, Mode: m.Mode().String(), Pieces: len(m.Document().Pieces), Warnings: []string{}}
		for _, ruleset := range m.Rulesets() {
			e.Rules = append(e.Rules, ruleset.About().ID)
		}
		for _, warning := range m.Warnings() {
			e.Warnings = append(e.Warnings, warning.Error())
		}
		a.out.print(e)
	}
	if len(failures) > 0 {
		return badFile(errors.Join(failures...))
	}
	return nil
}

type arenaPictureCommand struct {
	File   string `arg:"" help:"A file, or the name of an arena."`
	Output string `short:"o" placeholder:"FILE" help:"Where to write it. By default, the same name with .png. Only a PNG is replaced."`
	Size   int    `default:"1024" placeholder:"PIXELS" help:"The longer side, from 64 to 4096."`
}

func (c *arenaPictureCommand) Run(a *app) error {
	if c.Size < 64 || c.Size > 4096 {
		return usage("--size must be from 64 to 4096")
	}
	m, err := a.findArena(c.File)
	if err != nil {
		return err
	}
	if c.Output == "" {
		c.Output = pictureName(c.File, m)
	}
	if holdsOtherThan("\x89PNG", c.Output) {
		return badFile(fmt.Errorf("%q is already there and is not a PNG; choose another name", c.Output))
	}
	var file bytes.Buffer
	if err = png.Encode(&file, picture.Draw(m, c.Size)); err == nil {
		err = os.WriteFile(c.Output, file.Bytes(), 0o644)
	}
	if err != nil {
		return badFile(err)
	}
	a.out.note("Wrote %s.", c.Output)
	return nil
}

// pictureName follows the file or name that was given, or for a link the arena's name.
func pictureName(given string, m *game.Map) string {
	if _, err := arenas.ParseLink(given); err == nil {
		given = arenas.FileName(m)
	}
	return strings.TrimSuffix(given, filepath.Ext(given)) + ".png"
}
