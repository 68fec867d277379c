// Package scenarios is the catalogue of cases, as data.
//
// A story is a shape sent along a route with nothing going wrong. Its history
// shows every store write, adapter call and platform request, and the cases with
// trouble are made from those. Start at [Stories], then call [Case.Next] with
// each history. A new shape goes in shapes.go, a route in routes.go, and a fault
// in faults.go. [NewSchedules] draws random plans from the same tables.
package scenarios
