// Package imessage plays the program imsg, version 0.9.0, through which bots use Messages on a
// Mac: JSON-RPC on the stdin and stdout of "imsg rpc". Start at [Dialect].
package imessage
