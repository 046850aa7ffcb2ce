package observe

// WithoutServices gives an Observer that has only the general rules for harm.
func WithoutServices(home string) *Observer { return &Observer{home: folder(home)} }
