package feishu_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/feishu"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestDialect(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Feishu")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(feishu.Dialect{}) })
