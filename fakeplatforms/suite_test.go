package fakeplatforms_test

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

func TestFakePlatforms(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	RunSpecs(t, "Fake platforms")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(qa.Dialect{}) })

// tryPost says hello in a world's group, with any extra fields.
func tryPost(in *rig.Rig, extra fields) (rig.Answer, error) {
	all := fields{"chat": in.Group, "text": "hello"}
	maps.Copy(all, extra)
	body, err := json.Marshal(all)
	if err != nil {
		return rig.Answer{}, err
	}
	return in.Try("/v1/post", "application/json", body)
}

func post(extra fields) rig.Answer {
	GinkgoHelper()
	answer, err := tryPost(world, extra)
	Expect(err).NotTo(HaveOccurred())
	return answer
}

// startPost gives the error with which a post ends, when it does.
func startPost() <-chan error {
	in, ended := world, make(chan error, 1)
	go func() {
		_, err := tryPost(in, nil)
		ended <- err
	}()
	return ended
}
