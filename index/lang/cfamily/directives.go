package cfamily

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// conditional is an open #if.
type conditional struct {
	// depth counts the brackets that were open before it.
	depth int
	// passed is set while its code is masked; inPassed if all of it is.
	passed, inPassed, uneven, guard bool
}

// flatten masks conditionals, so that their branches follow one another. The code
// under `#if 0` is masked too, and that after a branch that leaves a bracket open.
func (m *mask) flatten() {
	for i := 0; i < len(m.all); i++ {
		if t := m.all[i]; t.text == "#" && t.breaks > 0 {
			from := i
			for i+1 < len(m.all) && m.all[i+1].breaks == 0 {
				i++
			}
			m.directive(m.all[from:i+1], from)
		} else if m.innermost().passed {
			m.hide(m.all[i:i+1], true)
		} else {
			m.pair(t)
		}
	}
	for len(m.open) > 0 {
		m.abandon()
	}
}

func (m *mask) innermost() *conditional {
	if len(m.conditionals) == 0 {
		return &conditional{}
	}
	return &m.conditionals[len(m.conditionals)-1]
}

func (m *mask) directive(line tokens, at int) {
	for _, t := range line {
		t.directive, t.alone = true, true
	}
	span, c, name := line.span(), m.innermost(), line.at(2)
	syntax.Fill(m.text, span, ' ')
	switch line.at(1).text {
	case "include", "include_next", "import":
		m.idle = append(m.idle, span)
		if name.Start-span.Start >= int32(len("#include")) && ((name.text == "<" && line.has(">")) || name.text[0] == '"') {
			m.keep(span, "#include"+strings.Repeat(" ", int(name.Start-span.Start)-len("#include"))+m.source[name.Start:span.End])
		}
	case "define":
		before := m.all[:at]
		if at <= 7 && len(m.code) == 0 && before.has("ifndef", "!") && before.has(name.text) && (len(line) == 3 || (line.at(3).text == "1" && strings.Contains(name.text, "_H"))) {
			c.guard = true
			m.idle = append(m.idle, text.Span{End: span.End})
		} else if name.isWord() && (!isShim(name, line) || len(m.conditionals) == 0 || c.guard) {
			m.define(line) // A shim such as `#define fdatasync fsync` declares nothing: the name is the system's.
		}
	case "if", "ifdef", "ifndef":
		m.conditionals = append(m.conditionals, conditional{depth: len(m.open), passed: (len(line) == 3 && name.text == "0") || c.passed, inPassed: c.passed})
	case "else", "elif", "elifdef", "elifndef":
		c.uneven = c.uneven || c.depth != len(m.open)
		c.passed = c.inPassed || c.uneven
	case "endif":
		m.conditionals = m.conditionals[:max(len(m.conditionals)-1, 0)]
		m.idle = append(m.idle, span)
	case "pragma":
		if name.text == "once" {
			m.idle = append(m.idle, span)
		}
	}
}

// define keeps a macro's head and overwrites its body, in which the grammar trips over comments.
func (m *mask) define(line tokens) {
	span, head := line.span(), 3
	if line.at(3).text == "(" && line[3].Start == line[2].End {
		head = min(line.index(")")+1, len(line))
	}
	out := slices.Repeat([]byte{' '}, int(span.End-span.Start))
	for i, t := range line[:head] {
		if t.text != "..." || !line[i-1].isWord() {
			copy(out[t.Start-span.Start:], t.text)
		}
	}
	for i := line.at(head).Start; head < len(line) && i < span.End; i++ {
		out[i-span.Start] = '@'
	}
	m.keep(span, string(out))
}

// keep writes a directive back if it stands between top-level declarations, and else among the strays.
func (m *mask) keep(span text.Span, line string) {
	out := m.text
	if before := m.code.at(len(m.code) - 1).text; len(m.open) > 0 || (before != "" && before != ";" && before != "}") {
		if m.strays == nil {
			m.strays = slices.Repeat([]byte{' '}, len(m.source))
		}
		out = m.strays
	}
	copy(out[span.Start:], line)
	if int(span.End) < len(out) && out[span.End] <= ' ' {
		out[span.End] = '\n'
	}
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// pair adds a token to the code, and masks a bracket that closes nothing.
func (m *mask) pair(t *token) {
	switch t.text {
	case "(", "[", "{":
		m.open = append(m.open, len(m.code))
	case ")", "]", "}":
		for t.text == "}" && len(m.open) > 0 && m.code[m.open[len(m.open)-1]].text != "{" {
			m.abandon()
		}
		top := len(m.open) - 1
		if top < 0 || closers[m.code[m.open[top]].text] != t.text {
			m.hide(tokens{t}, true)
			m.errors++
			return
		}
		m.code[m.open[top]].size, m.open = len(m.code)-m.open[top], m.open[:top]
	}
	m.code = append(m.code, t)
}

// abandon closes the innermost open bracket where the next declaration seems to start.
func (m *mask) abandon() {
	open := m.open[len(m.open)-1]
	end := open + 1
	for end < len(m.code) && (m.source[m.code[end].Start-1] != '\n' || !m.code[end].isWord() || m.code.at(end+1).text == ":") {
		end += 1 + m.code[end].size
	}
	m.hide(m.code[open+1:end], true)
	if last := m.code[end-1]; end > open+1 {
		m.text[last.End-1] = closers[m.code[open].text][0]
	} else if int(last.End) < len(m.text) && m.text[last.End] <= ' ' {
		m.text[last.End] = closers[last.text][0]
	}
	m.code[open].size, m.open = end-1-open, m.open[:len(m.open)-1]
	m.errors++
}

// isShim reports whether a #define only gives another name to a function or a type, as `#define open _open` does.
func isShim(name *token, line tokens) bool {
	return len(line) == 4 && !name.isMacro() && line[3].isWord() && !line[3].isMacro() && !builtins[line[3].text]
}
