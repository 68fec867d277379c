package npm_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/launcher/internal/npm"
)

var _ = It("says how to mend a Chat SDK whose exports differ", func(ctx context.Context) {
	r := newRegistry()
	r.framework = "export class Chat {}"
	bridge, err := npm.Install(ctx, "adapter", "", r.run)
	Expect(err).NotTo(HaveOccurred())
	Expect(runCommand(ctx, ".", append(bridge.Command, "--check")...)).To(MatchError(
		MatchRegexp("chat 4.0.0 does not export stringifyMarkdown.*npm install -D chat@4.41")))
})
