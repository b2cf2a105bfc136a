package main

// main exists so that the whole module builds for the browser, where no relay can run.
func main() {}
