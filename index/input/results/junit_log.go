package results

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// junitProperty has a value, or text of several lines.
type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
	Text  string `xml:",chardata"`
}

var (
	// logName allows a number, for runners that keep one value for a name.
	logName = regexp.MustCompile(`(?i)^(?:test[ _.-]?)?(action|expected|actual|note)(?:[ _.-]?result)?s?(?:[ _.-]?\d+)?$`)
	// printedProperty is a property in a test's output, for runners that write none.
	printedProperty = regexp.MustCompile(`\[\[PROPERTY\|([^=\]\n]+)=(.*)\]\]`)
)

// addLog adds what a test says of its own steps, in the order in which it said it.
func (e *Evidence) addLog(c junitCase) {
	properties := slices.Concat(c.Properties, c.Loose)
	for _, child := range c.Children {
		if name := child.XMLName.Local; name == "system-out" || name == "system-err" {
			for _, printed := range printedProperty.FindAllStringSubmatch(child.Text, -1) {
				properties = append(properties, junitProperty{Name: printed[1], Value: printed[2]})
			}
		}
	}
	lists := map[string]*[]string{"action": &e.Actions, "expected": &e.Expected, "actual": &e.Actual, "note": &e.Notes}
	for _, p := range properties {
		name, value := logName.FindStringSubmatch(strings.TrimSpace(p.Name)), strings.TrimSpace(cmp.Or(p.Value, p.Text))
		if name != nil && value != "" {
			list := lists[strings.ToLower(name[1])]
			*list = append(*list, value)
		}
	}
}
