// Package imessageadapter is the reference adapter for iMessage, through the program imsg. Start
// at [Channel].
//
// A send has no key, and equal texts cannot be told apart in history, so one whose answer is lost
// is left for an operator. Receiving goes on from the last row that the engine has answered.
package imessageadapter
