// Package units plans how a message's payloads become platform messages.
//
// An adapter describes its platform in a [Layout], answers Render with
// [Layout.Render], and reads each unit back with [Read] when it is to be sent.
// The plan does not depend on whether a fallback was asked for, so the engine
// can switch renderings at any unit without losing or repeating anything.
package units
