// Package matrix is a Matrix homeserver as a bot meets it: the
// client-server API, with Synapse's checks and errors. Give [Dialect] to
// fakeplatforms.Listen. What is modelled is in docs/platforms/matrix.md.
package matrix
