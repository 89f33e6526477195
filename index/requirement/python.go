package requirement

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/archls/archls/index/yamldoc"
)

// jamb hashes what Python prints for a value that PyYAML has read by the rules of
// YAML 1.1: `yes` is True, `012` is 10. This file prints values the same way.

var (
	integer   = regexp.MustCompile(`^[-+]?(0b[01_]+|0[0-7_]+|0|[1-9][0-9_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(:[0-5]?[0-9])+)$`)
	decimal   = regexp.MustCompile(`^([-+]?[0-9][0-9_]*\.[0-9_]*([eE][-+][0-9]+)?|\.[0-9][0-9_]*([eE][-+][0-9]+)?|[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$`)
	timestamp = regexp.MustCompile(`^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?$`)
	day       = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	constants = map[string]string{}
)

func init() {
	for printed, spellings := range map[string]string{
		"True": "yes Yes YES true True TRUE on On ON", "False": "no No NO false False FALSE off Off OFF",
		"inf": ".inf .Inf .INF +.inf +.Inf +.INF", "-inf": "-.inf -.Inf -.INF", "nan": ".nan .NaN .NAN",
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			constants[spelling] = printed
		}
	}
}

// printed returns Python's str of a value, and whether the value is a string.
func printed(v *yamldoc.Value) (s string, isString bool) {
	switch {
	case v.Is(yamldoc.Null):
		return "None", false
	case v.Is(yamldoc.List):
		var items []string
		for _, item := range v.Items {
			items = append(items, represented(item))
		}
		return "[" + strings.Join(items, ", ") + "]", false
	case v.Is(yamldoc.Mapping):
		var entries []string
		for _, entry := range v.Entries {
			entries = append(entries, represented(entry.Key)+": "+represented(entry.Value))
		}
		return "{" + strings.Join(entries, ", ") + "}", false
	case !v.Plain || v.Text == "":
	case constants[v.Text] != "":
		return constants[v.Text], false
	case !strings.Contains("+-.0123456789", v.Text[:1]):
	case integer.MatchString(v.Text):
		return printInteger(v.Text), false
	case decimal.MatchString(v.Text):
		return printDecimal(v.Text), false
	case day.MatchString(v.Text):
		return v.Text, false
	case timestamp.MatchString(v.Text):
		return printTime(timestamp.FindStringSubmatch(v.Text)), false
	}
	return v.Text, true
}

func represented(v *yamldoc.Value) string {
	s, isString := printed(v)
	if isString {
		return quoted(s)
	}
	return s
}

func printInteger(written string) string {
	digits := strings.ReplaceAll(strings.TrimLeft(written, "+-"), "_", "")
	total := new(big.Int)
	for part := range strings.SplitSeq(digits, ":") { // 1:30 counts in sixties
		base, n := 0, new(big.Int)
		if part != digits {
			base = 10
		}
		if _, ok := n.SetString(part, base); ok {
			total.Add(total.Mul(total, big.NewInt(60)), n)
		}
	}
	if written[0] == '-' {
		total.Neg(total)
	}
	return total.String()
}

func printDecimal(written string) string {
	var total float64
	for part := range strings.SplitSeq(strings.ReplaceAll(strings.TrimLeft(written, "+-"), "_", ""), ":") {
		n, _ := strconv.ParseFloat(part, 64) // out of range, it is infinite, as in Python
		total = total*60 + n
	}
	s := strconv.FormatFloat(total, 'f', -1, 64)
	if math.IsInf(total, 0) {
		s = "inf"
	} else if total >= 1e16 || (total != 0 && total < 1e-4) {
		s = strconv.FormatFloat(total, 'e', -1, 64)
	} else if !strings.Contains(s, ".") {
		s += ".0"
	}
	if written[0] == '-' {
		return "-" + s
	}
	return s
}

func printTime(parts []string) string {
	n := func(i int) int {
		value, _ := strconv.Atoi(parts[i]) // an absent part is 0
		return value
	}
	s := time.Date(n(1), time.Month(n(2)), n(3), n(4), n(5), n(6), 0, time.UTC).Format(time.DateTime)
	if micros := (parts[7] + "000000")[:6]; micros != "000000" {
		s += "." + micros
	}
	if sign := "+"; parts[8] != "" {
		if parts[9] == "-" && n(10)+n(11) > 0 {
			sign = "-"
		}
		s += fmt.Sprintf("%s%02d:%02d", sign, n(10), n(11))
	}
	return s
}

// quoted is Python's repr of a string.
func quoted(s string) string {
	quote := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	out := string(quote)
	for _, r := range s {
		switch {
		case r == quote || r == '\\':
			out += `\` + string(r)
		case unicode.IsPrint(r):
			out += string(r)
		case r > 0xff || r == '\n' || r == '\r' || r == '\t':
			out += strings.Trim(strconv.QuoteRuneToASCII(r), "'")
		default:
			out += fmt.Sprintf(`\x%02x`, r)
		}
	}
	return out + string(quote)
}

// truthy is Python's bool of a value.
func truthy(v *yamldoc.Value) bool {
	s, isString := printed(v)
	return s != "" && (isString || !slices.Contains([]string{"None", "False", "0", "0.0", "-0.0", "[]", "{}"}, s))
}
