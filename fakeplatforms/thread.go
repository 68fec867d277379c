package fakeplatforms

// ThreadIDs translates between the id that a platform gives a thread and that of the thread's
// first message, by which a world knows it. Where it is nil, the two are the same.
type ThreadIDs struct{ FromFirst, ToFirst func(id string) string }

// Of is the id of the thread that a message starts.
func (t *ThreadIDs) Of(first string) string {
	if t == nil || first == "" {
		return first
	}
	return t.FromFirst(first)
}

// First is the id of a thread's first message. It gives a message's id back as it is.
func (t *ThreadIDs) First(thread string) string {
	if t == nil || thread == "" {
		return thread
	}
	return t.ToFirst(thread)
}
