package release

import "slices"

// Resolve returns the named release with a user's flags, config and patches on
// top. What the release lacks is left out; [Release.Warnings] tells of it. The
// result is the caller's own.
func Resolve(name string, flags, config map[string]string, patches []string) (*Settings, error) {
	r, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	s := r.Defaults()
	if err := flagTable().apply(s, r.version, flags); err != nil {
		return nil, err
	}
	if err := configTable().apply(s, r.version, config); err != nil {
		return nil, err
	}
	for _, p := range patches {
		if err := s.patch(p); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Defaults returns the release as it runs when nothing is set. The result is the caller's own.
func (r *Release) Defaults() *Settings {
	s := *r.defaults()
	s.Flags.Expanders = slices.Clone(s.Flags.Expanders)
	return &s
}

func (r *Release) buildDefaults() *Settings {
	s := &Settings{Release: r.Name}
	for _, b := range behaviors() {
		b.field(s).SetBool(b.in.has(r.version))
	}
	for _, t := range []*table{flagTable(), configTable()} {
		for i := range t.options {
			o := &t.options[i]
			if text := o.defaultIn(r.version); text != "" {
				if err := t.set(s, o, text); err != nil {
					panic("release: bad default: " + err.Error())
				}
			}
		}
	}
	return s
}
