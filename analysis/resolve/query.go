package resolve

// Query is words from which Find gets the target again, even if a node has a folder's name.
func (t Target) Query() string {
	if t.Kind == Node || t.Kind == Requirement || t.Kind == Service {
		return t.ID()
	}
	return "/" + t.ID()
}
