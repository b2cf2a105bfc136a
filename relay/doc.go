// Package relay is the server that an operator runs, and that a host with no
// relay runs inside its own process: signaling, STUN and TURN, the browser game
// and statistics. It knows nothing of the game's rules, and is empty in a browser.
package relay
