package bundle

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
)

// logPlace matches the place that a message starts with: name:line: as clang
// writes it, perhaps after a severity, or "name", line N: as EDG does.
var logPlace = regexp.MustCompile(`^((?i:error|warning|note): )?(?:(\S.*?):(\d+)[:,]|"(.+?)", line (\d+):)`)

// driverName matches the names that drivers give to the text that they build.
var driverName = regexp.MustCompile(`^(<[a-z ]+>|\d+|program_source|.*(CompileSource|\.cl))$`)

// Log rewrites a driver's build log of r.Text so that it gives the user's own
// file names and lines, where the driver ignored the #line marks or put in its
// own name for the text. All else is kept as it is.
func (r Result) Log(driverLog string) string {
	if !strings.Contains(driverLog, ":") {
		return driverLog
	}
	index := newLineIndex(r.Text)
	lines := strings.Split(driverLog, "\n")
	for i, line := range lines {
		m := logPlace.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		name := m[2] + m[4]
		number, err := strconv.Atoi(m[3] + m[5])
		if err != nil || index.names[name] || !driverName.MatchString(name) {
			continue
		}
		echo := ""
		if i+1 < len(lines) {
			echo = lines[i+1]
		}
		if at, ok := index.resolve(number, echo); ok {
			lines[i] = fmt.Sprintf("%s%s:%d:%s", m[1], at.File, at.Line, line[len(m[0]):])
		}
	}
	return strings.Join(lines, "\n")
}

// A lineIndex knows where each line of a bundle came from.
type lineIndex struct {
	names map[string]bool
	lines []source.Pos
	// byEcho finds a line by its number in its own file and its text.
	byEcho map[echoKey]source.Position
}

type echoKey struct {
	line int
	text string
}

func newLineIndex(text string) *lineIndex {
	index := &lineIndex{names: map[string]bool{}, byEcho: map[echoKey]source.Position{}}
	file := source.NewFile("", text)
	name := ""
	for _, d := range parseFile(location{}, text).directives {
		if d.kind == lineMark {
			if d.operand != "" {
				name = d.operand
			}
			index.names[name] = true
			file.MarkLine(d.end-1, name, d.number)
		}
	}
	offset := 0
	for line := range strings.Lines(text) {
		pos := source.Pos{File: file, Offset: offset}
		at := pos.Position()
		index.lines = append(index.lines, pos)
		index.byEcho[echoKey{at.Line, squeeze(line)}] = at
		offset += len(line)
	}
	return index
}

// resolve finds the line that a driver calls number. The line that it echoes
// shows whether it counted from the top of the bundle or from a #line mark.
func (x *lineIndex) resolve(number int, echo string) (source.Position, bool) {
	echo = squeeze(echo)
	inRange := number >= 1 && number <= len(x.lines)
	if !inRange || squeeze(x.lines[number-1].LineText()) != echo {
		if at, ok := x.byEcho[echoKey{number, echo}]; ok && echo != "" {
			return at, true
		}
	}
	if !inRange {
		return source.Position{}, false
	}
	at := x.lines[number-1].Position()
	return at, at.File != ""
}

func squeeze(line string) string { return strings.Join(strings.Fields(line), " ") }
