// Package hub is the signaling server: it holds rooms, codes and passwords,
// forwards frames between each host and its guests, and decides who hosts.
//
// It opens no socket and no file. Connections, TURN credentials, accounts and
// statistics are all passed in, so it also runs in memory in virtual time.
package hub
