// Package cluster tests and measures a cluster of relays as real processes.
package cluster
