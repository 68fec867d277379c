package reports

import "slices"

// capabilityGroup is the capabilities that fared alike.
type capabilityGroup struct {
	State State
	// Names is a list with commas. Reason says why a bridge could not test them.
	Names, Reason string
}

// capabilityGroups leaves out what is not declared and the platform does not allow.
func capabilityGroups(capabilities []Capability) (groups []capabilityGroup) {
	for _, state := range []State{StateProven, StateBroken, StateNotTested, StateNotDeclared} {
		groups = append(groups, capabilityGroup{State: state})
		for _, c := range capabilities {
			if c.State != state || state == StateNotDeclared && !c.PlatformAllows {
				continue
			}
			i := slices.IndexFunc(groups, func(g capabilityGroup) bool { return g.State == state && g.Reason == c.Reason })
			if i < 0 {
				i, groups = len(groups), append(groups, capabilityGroup{State: state, Reason: c.Reason})
			}
			if groups[i].Names != "" {
				groups[i].Names += ", "
			}
			groups[i].Names += c.Name
		}
	}
	return slices.DeleteFunc(groups, func(g capabilityGroup) bool { return g.Names == "" })
}
