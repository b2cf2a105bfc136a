// Package chance gives numbers that are the same on every machine and with every release of Go.
package chance

// Below advances a generator, and returns a number below n. It is a Weyl sequence and a mixing function.
func Below(state *uint32, n int) int {
	*state += 0x9e3779b9
	x := *state
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return int(uint64(x^x>>16) * uint64(n) >> 32)
}
