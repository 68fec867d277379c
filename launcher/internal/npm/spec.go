package npm

import (
	"fmt"
	"regexp"
)

// packageSpec is a package of the registry. Its version may be a tag or a range.
type packageSpec struct{ name, version string }

var (
	specPattern = regexp.MustCompile(`^((?:@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*)(?:@([\w^~<>=*][\w^~<>=*.|+ -]*))?$`)
	// npm reads these as files, though they look like a name or a tag.
	tarballPattern = regexp.MustCompile(`(?i)\.(tgz|tar|tar.gz)$`)
)

func parseSpec(spec string) (packageSpec, error) {
	match := specPattern.FindStringSubmatch(spec)
	if match == nil || tarballPattern.MatchString(spec) {
		return packageSpec{}, fmt.Errorf("%q is not an npm package: give a name and, if you like, a version, tag or range, "+
			"as in npm:@chat-adapter/slack@4.41.1", spec)
	}
	if match[2] == "" {
		return packageSpec{match[1], "latest"}, nil
	}
	return packageSpec{match[1], match[2]}, nil
}

func (s packageSpec) String() string { return s.name + "@" + s.version }
