package discordadapter_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestDiscordAdapter(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Discord adapter")
}
