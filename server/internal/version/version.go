// Package version holds the coordinator's version.
package version

// Number is the release that this code belongs to.
const Number = "0.1.0"
