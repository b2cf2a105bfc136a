// Package shunt tests the game's program: in a real window, behind real NATs, and under signals.
package shunt
