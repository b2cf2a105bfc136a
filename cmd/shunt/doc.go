// Command shunt is the game: a window, or with --headless a dedicated host or a
// scripted player. It holds flags and wiring only.
package main
