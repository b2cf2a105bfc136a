package main

// main exists so that the whole module builds for the browser, where no compiler can run.
func main() {}
