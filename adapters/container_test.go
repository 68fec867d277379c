package adapters_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/reports"
)

// serveMutant, in the environment, makes the test binary the mutant of the rule that it names.
const serveMutant = "SERVE_MUTANT"

// staticImage runs as a user who owns none of the files that conform gives it.
const staticImage = "FROM scratch\nCOPY adapter /adapter\nUSER 4321:4321\nENTRYPOINT [\"/adapter\"]\n"

// inContainer gives a whole default run to the program that a go command builds. It goes through
// the command, so that this module does not require testcontainers.
func inContainer(manifest string, goCommand []string, pkg string) (exit int, report *reports.Report) {
	GinkgoHelper()
	folder := GinkgoT().TempDir()
	command := func(words ...string) *exec.Cmd {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Stdout, cmd.Stderr = GinkgoWriter, GinkgoWriter
		return cmd
	}
	conform := filepath.Join(GinkgoT().TempDir(), "conform")
	Expect(command("go", "build", "-o", conform, "../cmd/conform").Run()).To(Succeed())
	Expect(command(slices.Concat([]string{"env", "CGO_ENABLED=0", "go"}, goCommand, []string{"-o", filepath.Join(folder, "adapter"), pkg})...).Run()).To(Succeed())
	Expect(os.WriteFile(filepath.Join(folder, "Dockerfile"), []byte(staticImage), 0o600)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(folder, "conform.yaml"), []byte("container: {dockerfile: Dockerfile}\n"+manifest), 0o600)).To(Succeed())

	run := command(conform, "run", "--report", "report.json")
	run.Dir = folder
	_ = run.Run()
	text, err := os.ReadFile(filepath.Join(folder, "report.json"))
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(text, &report)).To(Succeed())
	Expect(exec.Command("docker", "ps", "--all", "--quiet").Output()).To(BeEmpty())
	Expect(exec.Command("docker", "images", "--all", "--quiet").Output()).To(BeEmpty())
	return run.ProcessState.ExitCode(), report
}

var _ = Describe("the Telegram adapter in a container", Label("container"), func() {
	BeforeEach(func() { needs.Engine(GinkgoT()) })

	It("is certified, with its files and its webhook", func() {
		exit, report := inContainer("config: "+byWebhook, []string{"build"}, "./telegram")
		expectCertified(report)
		Expect(exit).To(BeZero())
		Expect(report.Certificate.Guarantee).To(Equal(reports.AtMostOnce))
		Expect(report.Certificate.Inbound).To(HaveField("Guarantee", reports.ExactlyOnce))
		Expect(report.Certificate.Kinds).To(ContainElement(And(HaveField("Kind", "media"), HaveField("Guarantee", reports.AtMostOnce))))
		Expect(report.Cases).To(ContainElement(And(HaveField("ID", ContainSubstring("/forged-")), HaveField("Status", reports.Passed))))
		Expect(report.Stats.Kills).To(BeNumerically(">", 0))
	})

	const rule = "delivery.no-duplicate"
	It("breaks "+rule+" when it "+mutants()[rule].name, func() {
		exit, report := inContainer("env: {"+serveMutant+": "+rule+"}", []string{"test", "-c"}, ".")
		Expect(exit).To(Equal(1))
		Expect(report.Undecided).To(BeEmpty())
		Expect(report.Failures).NotTo(BeEmpty())
		Expect(report.Failures[0].Rule).To(Equal(rule))
	})
})
