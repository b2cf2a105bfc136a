// Command shunt-relay runs a relay, and gives orders to one that is running.
package main
