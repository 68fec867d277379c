// Package lines talks to a platform over one lasting connection that carries lines: a TCP
// socket, or the stdio of a program. Start at [Link].
package lines
