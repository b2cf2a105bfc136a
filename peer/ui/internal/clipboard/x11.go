//go:build !windows && !darwin && !js

package clipboard

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Clipboard libraries run xclip or the like, which most desktops lack. The
// game's window is an X11 one even under Wayland, so it asks that server itself.

const (
	// maxPaste is the most that is read, in bytes. Fields take far less.
	maxPaste = 16 << 10
	// pasteWait is how long the program that holds the clipboard has to answer.
	pasteWait = 3 * time.Second
)

// window is a hidden window that trades text with other programs.
type window struct {
	conn                     *xgb.Conn
	window                   xproto.Window
	clipboard, text, targets xproto.Atom
}

func newWindow() (*window, error) {
	xgb.Logger.SetOutput(io.Discard) // It remarks on every display that needs no password.
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("reaching the clipboard: %w", err)
	}
	a := &window{conn: conn}
	if err := a.open(); err != nil {
		conn.Close()
		return nil, fmt.Errorf("reaching the clipboard: %w", err)
	}
	return a, nil
}

func (a *window) open() (err error) {
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &a.clipboard, "UTF8_STRING": &a.text, "TARGETS": &a.targets} {
		reply, err := xproto.InternAtom(a.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	if a.window, err = xproto.NewWindowId(a.conn); err != nil {
		return err
	}
	root := xproto.Setup(a.conn).DefaultScreen(a.conn).Root
	return xproto.CreateWindowChecked(a.conn, 0, a.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check()
}

// next returns the next event, or nil once the connection has closed. An error
// here only means that another program's window went away.
func (a *window) next() xgb.Event {
	for {
		if event, err := a.conn.WaitForEvent(); err == nil {
			return event
		}
	}
}

// Copy offers text to other programs, until something else is copied or the game ends.
func (System) Copy(text string) error {
	a, err := newWindow()
	if err != nil {
		return err
	}
	if err := xproto.SetSelectionOwnerChecked(a.conn, a.window, a.clipboard, xproto.TimeCurrentTime).Check(); err != nil {
		a.conn.Close()
		return fmt.Errorf("taking the clipboard: %w", err)
	}
	go func() {
		defer a.conn.Close()
		for {
			switch event := a.next().(type) {
			case xproto.SelectionRequestEvent:
				a.answer(event, text)
			case xproto.SelectionClearEvent, nil:
				return
			}
		}
	}()
	return nil
}

func (a *window) answer(request xproto.SelectionRequestEvent, text string) {
	reply := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: request.Property,
	}
	switch request.Target {
	case a.targets:
		offered := make([]byte, 12)
		for i, atom := range [...]xproto.Atom{a.targets, a.text, xproto.AtomString} {
			xgb.Put32(offered[4*i:], uint32(atom))
		}
		xproto.ChangeProperty(a.conn, xproto.PropModeReplace, request.Requestor, request.Property, xproto.AtomAtom, 32, 3, offered)
	case a.text, xproto.AtomString:
		xproto.ChangeProperty(a.conn, xproto.PropModeReplace, request.Requestor, request.Property, request.Target, 8, uint32(len(text)), []byte(text))
	default:
		reply.Property = xproto.AtomNone
	}
	xproto.SendEvent(a.conn, false, request.Requestor, 0, string(reply.Bytes()))
}

// Paste returns the text on the clipboard.
func (System) Paste() (string, error) {
	a, err := newWindow()
	if err != nil {
		return "", err
	}
	defer a.conn.Close()
	answered := make(chan bool, 1)
	xproto.ConvertSelection(a.conn, a.window, a.clipboard, a.text, a.clipboard, xproto.TimeCurrentTime)
	go func() {
		notice, ok := a.next().(xproto.SelectionNotifyEvent)
		answered <- ok && notice.Property != xproto.AtomNone
	}()
	select {
	case <-time.After(pasteWait):
		return "", errors.New("the program that holds the clipboard does not answer")
	case ok := <-answered:
		if !ok {
			return "", errors.New("the clipboard holds no text")
		}
	}
	reply, err := xproto.GetProperty(a.conn, true, a.window, a.clipboard, xproto.GetPropertyTypeAny, 0, maxPaste/4).Reply()
	if err != nil {
		return "", fmt.Errorf("reading the clipboard: %w", err)
	}
	if reply.Format != 8 { // A very large text comes in parts, announced by a number.
		return "", errors.New("the clipboard holds too much")
	}
	return string(reply.Value), nil
}
