// Package clustered tests and measures a cluster of relays as real processes.
package clustered
