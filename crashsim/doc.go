// Package crashsim runs plans on an adapter, between the lifecycle engine and a
// fake platform, and gives back what happened. It judges nothing.
//
// Start at [Start], which takes a [Subject] and gives a [Runner]. A [Plan] is plain
// data: steps, faults and crashes, the last two placed at a [Point]. Its [History]
// lists every point that the run passed, from which further plans can be made.
//
// A plan that listens has the adapter take inbound events too, and a tentative one was drawn
// at random; [Plan.Simpler] shrinks it, and [EncodePlan] saves it.
//
// Restarts are the whole cost of crash testing, so cases crash in cohorts: each
// runs in a world of its own up to its crash point and is frozen there, one kill
// ends them all, and one restart recovers them all.
package crashsim
