//go:build !js

package main

import (
	"testing"

	"pgregory.net/rapid"
)

func checkPercentage(t *testing.T, text string) {
	var s percentage
	if err := s.UnmarshalText([]byte(text)); !(s >= 0 && s < 1) || err != nil && s != 0 {
		t.Errorf("%q reads as %v, %v", text, s, err)
	}
}

func TestNoTextMakesALossOutOfRange(t *testing.T) {
	texts := rapid.StringMatching(` ?[+-]?(NaN|Inf|[0-9]{0,3}([.,]9{0,20})?(e-?[0-9]{1,3})?) ?%{0,2}`)
	for seed := range 500 {
		checkPercentage(t, texts.Example(seed))
	}
}

func FuzzLoss(f *testing.F) {
	for _, seed := range []string{"2%", " 0,5 % ", "99.99999999999999", "NaN"} {
		f.Add(seed)
	}
	f.Fuzz(checkPercentage)
}
