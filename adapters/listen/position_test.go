package listen_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/lifecycle"
)

var _ = Describe("a position", func() {
	var account lifecycle.Account
	var position *listen.Position[int]
	open := func() *listen.Position[int] {
		opened, err := listen.OpenPosition[int](account)
		Expect(err).NotTo(HaveOccurred())
		return opened
	}
	BeforeEach(func() {
		account = lifecycle.Account{StateDir: GinkgoT().TempDir()}
		position = open()
	})

	It("outlives a restart", func() {
		Expect(position.Save(7)).To(Succeed())
		Expect(open().At()).To(Equal(7))
	})

	It("stays where it was if it cannot be stored", func() {
		Expect(os.Remove(account.StateDir)).To(Succeed())
		Expect(position.Save(7)).NotTo(Succeed())
		Expect(position.At()).To(BeZero())
	})

	It("has been saved when a first Resume returns", func(ctx context.Context) {
		stop := listen.Resume(ctx, position, func(ctx context.Context) error {
			err := position.Save(1)
			<-ctx.Done()
			return err
		})
		defer stop()
		Expect(position.At()).To(Equal(1))
	})

	It("is not resumed again once the platform has refused for good", func(ctx context.Context) {
		rounds := make(chan error, 3)
		defer listen.Resume(ctx, position, func(context.Context) error {
			err := errors.New("the socket broke")
			if len(rounds) > 0 {
				err = fmt.Errorf("%w: banned", listen.ErrForGood)
			}
			rounds <- err
			return err
		})()
		Eventually(rounds).Should(HaveLen(2))
		Consistently(rounds, "200ms").Should(HaveLen(2))
	})
})
