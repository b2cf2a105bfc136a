// Package relay tests the relay's program: behind firewalls and proxies, with a
// certificate authority, with coturn, and under its operator's commands.
package relay
