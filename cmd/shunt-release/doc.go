// Command shunt-release builds the archives that people download: both programs
// for each platform, with the browser game inside, notices and checksums.
package main
