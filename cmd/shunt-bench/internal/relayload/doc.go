// Package relayload puts a real relay process under load on loopback and reads
// what it costs, beside coturn under the same load. It needs Linux.
package relayload
