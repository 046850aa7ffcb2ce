package observe

// Shell commands are not read yet, so any of them could do anything.
func (r *reader) commands(map[string]any, []string) { r.incomplete = true }

func lookUp(string) *struct{} { return nil }
