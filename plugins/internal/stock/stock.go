// Package stock holds what the stock plugins say of themselves alike.
package stock

// Version is the release that they belong to.
const Version = "0.1.0"
