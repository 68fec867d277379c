// Package base is what every reference adapter is built on, so that a platform's package
// holds only its dialect.
//
// That package declares its Channel as a [Channel], embeds the [Adapter] that [New] makes,
// and writes Send and whatever else the platform can do.
package base
