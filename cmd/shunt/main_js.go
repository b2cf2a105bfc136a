package main

// main exists so that the whole module builds for the browser.
func main() {}
