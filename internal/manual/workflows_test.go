package manual_test

import (
	"io/fs"
	"strings"

	"github.com/goccy/go-yaml"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("gives the GitHub Action only inputs that it has", func() {
	var action struct{ Inputs map[string]any }
	source, err := fs.ReadFile(tree, "action.yml")
	Expect(err).NotTo(HaveOccurred())
	Expect(yaml.Unmarshal(source, &action)).To(Succeed())

	var given []string
	for _, page := range pages {
		for _, block := range page.Blocks {
			if block.Language != "yaml" {
				continue
			}
			var workflow struct {
				Jobs map[string]struct {
					Steps []struct {
						Uses string
						With map[string]any
					}
				}
			}
			Expect(yaml.Unmarshal([]byte(block.Text), &workflow)).To(Succeed(), page.Name)
			for _, job := range workflow.Jobs {
				for _, step := range job.Steps {
					for input := range step.With {
						if strings.Contains(step.Uses, "conform") {
							given = append(given, input)
						}
					}
				}
			}
		}
	}
	Expect(given).To(HaveEach(BeKeyOf(action.Inputs)))
})
