// Package furrowv1 is the API of a Furrow coordinator.
package furrowv1

// Release is the version of Furrow that this package is part of.
const Release = "0.3.0"
