// Package parity says whether it is safe to switch an adapter from its direct path to the
// durable one, or from one adapter to another.
//
// Start at [Run]. It sends each shape and route both ways, in twin worlds, and compares the
// requests, the chats, the receipts and what the adapter does afterwards.
package parity
