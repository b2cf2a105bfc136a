package ui

import "errors"

// inBrowser is set where the game lives in a page, which has no Quit and no file paths.
const inBrowser = true

// systemServices has nothing to offer in a browser, whose clipboard and files
// belong to the page and come through Config.
func systemServices() (Clipboard, Files) { return noPage{}, noPage{} }

type noPage struct{}

var errNoPage = errors.New("this page does not offer that")

func (noPage) Copy(string) error                   { return errNoPage }
func (noPage) Paste() (string, error)              { return "", errNoPage }
func (noPage) Save(string, []byte) (string, error) { return "", errNoPage }
func (noPage) Load(string, int64) ([]byte, error)  { return nil, errNoPage }
