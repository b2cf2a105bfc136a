// Package signal is how a player talks to a relay: the messages, invites and
// codes, the player's identity, and the client that opens or joins a room and
// keeps its place there through lost connections and relay restarts.
//
// It compiles for the browser and imports nothing else of the project.
package signal
