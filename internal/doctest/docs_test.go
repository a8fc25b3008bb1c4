package doctest

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../.."

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```$")
	anyCode = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^)#:]*)(#[^)]*)?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// read returns the module's files with the given ending, by their path.
func read(t *testing.T, ending string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && name != "." && (d.Name()[0] == '.' || d.Name() == "testdata" || name == "bin"):
			return fs.SkipDir
		case strings.HasSuffix(name, ending):
			data, err := os.ReadFile(filepath.Join(root, name))
			files[name] = strings.ReplaceAll(string(data), "\r", "")
			return err
		}
		return nil
	}))
	require.NotEmpty(t, files)
	return files
}

// squeeze drops blank lines, and the differences in spacing.
func squeeze(code string) string {
	var b strings.Builder
	b.WriteByte('\n')
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			b.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return b.String()
}

// A block is an excerpt of a Go file of the module, or a whole program.
func TestGoBlocksCompile(t *testing.T) {
	var sources strings.Builder
	for _, text := range read(t, ".go") {
		sources.WriteString(squeeze(text))
	}
	blocks := 0
	for name, page := range read(t, ".md") {
		for _, match := range goBlock.FindAllStringSubmatch(page, -1) {
			blocks++
			code := match[1]
			if strings.Contains(sources.String(), squeeze(code)) {
				continue
			}
			if assert.True(t, strings.HasPrefix(code, "package "), "%s: no Go file has this code:\n%s", name, code) {
				file := filepath.Join(t.TempDir(), "main.go")
				require.NoError(t, os.WriteFile(file, []byte(code), 0o600))
				out, err := exec.CommandContext(t.Context(), "go", "vet", file).CombinedOutput()
				assert.NoError(t, err, "%s:\n%s", name, out)
			}
		}
	}
	assert.Positive(t, blocks)
}

func TestLinksResolve(t *testing.T) {
	pages := read(t, ".md")
	unwanted := regexp.MustCompile(`[^\pL\d _-]`)
	for name, page := range pages {
		for _, match := range link.FindAllStringSubmatch(anyCode.ReplaceAllString(page, ""), -1) {
			target := name
			if match[1] != "" {
				target = path.Join(path.Dir(name), match[1])
			}
			_, err := os.Stat(filepath.Join(root, target))
			assert.NoError(t, err, name)
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(pages[target], -1) {
				anchors = append(anchors, "#"+strings.ReplaceAll(strings.ToLower(unwanted.ReplaceAllString(h[1], "")), " ", "-"))
			}
			assert.Contains(t, anchors, match[2], "%s links to %s", name, target)
		}
	}
}
