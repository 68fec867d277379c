package zalo_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/zalo"
)

func TestDialect(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Zalo")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(zalo.Dialect{}) })
