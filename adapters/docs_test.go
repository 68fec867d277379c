package adapters_test

import (
	"os"
	"strings"

	. "github.com/onsi/gomega"
)

// tableRows gives the cells of every row in a page's tables, but for the heads.
func tableRows(page string) (rows [][]string) {
	text, err := os.ReadFile("../docs/" + page)
	Expect(err).NotTo(HaveOccurred())
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "|-") {
			rows = rows[:len(rows)-1]
		} else if strings.HasPrefix(line, "|") {
			rows = append(rows, strings.Split(strings.Trim(line, "| \r\n"), " | "))
		}
	}
	return rows
}
