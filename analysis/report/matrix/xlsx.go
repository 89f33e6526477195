package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/xuri/excelize/v2"

	"github.com/archls/archls/analysis/requirements"
)

// workbook writes every value as a string, which a spreadsheet never evaluates.
type workbook struct {
	*excelize.File
	// styles is by tone, and also has "", "header" and "label".
	styles map[string]int
}

func toXLSX(m *requirements.Matrix) ([]byte, error) {
	book := workbook{excelize.NewFile(), map[string]int{}}
	defer book.Close()
	if err := errors.Join(book.addStyles(), book.SetSheetName("Sheet1", "Summary")); err != nil {
		return nil, err
	}
	summary := sheet{columns: []column{{title(m), "label"}, {"", "value"}}}
	for _, f := range slices.Concat(about(m), totals(m), coverage(m, namedInFile), legend(m)) {
		summary.rows = append(summary.rows, []cell{words(f.label), words(f.value)})
	}
	if err := book.addSheet("Summary", summary); err != nil {
		return nil, err
	}
	for i, s := range sheets(m) {
		name := s.title
		if i < len(m.Tables) {
			name = sheetName(i+1, m.Tables[i].Documents)
		}
		if err := book.addSheet(name, s); err != nil {
			return nil, err
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return content.Bytes(), nil
}

// sheetName keeps to Excel's rules: 31 characters, and few marks.
func sheetName(number int, documents []string) string {
	name := strings.Map(func(r rune) rune {
		if r < ' ' || r > 0xFFFD || strings.ContainsRune(`:\/?*[]'`, r) {
			return '_'
		}
		return r
	}, fmt.Sprint(number, " ", strings.Join(documents, "-")))
	return fmt.Sprintf("%.31s", name)
}

func (b workbook) addStyles() (err error) {
	for _, look := range []struct{ name, ink, fill string }{{"", "1C2430", ""}, {"label", "1C2430", "E9ECF1"}, {"header", "FFFFFF", "263449"},
		{"good", "17663A", "DCF3E4"}, {"bad", "A61B1B", "FDE0E0"}, {"warn", "7D5200", "FDEFC8"}, {"idle", "4D5869", "E9ECF1"}} {
		const asText = 49 // the number format, which keeps it text when the cell is edited
		style := &excelize.Style{NumFmt: asText, Font: &excelize.Font{Family: "Calibri", Size: 10, Color: look.ink, Bold: look.name != ""},
			Alignment: &excelize.Alignment{Horizontal: "left", Indent: 1, Vertical: "top", WrapText: true}}
		for _, side := range []string{"left", "right", "top", "bottom"} {
			style.Border = append(style.Border, excelize.Border{Type: side, Color: "D9DEE6", Style: 1})
		}
		if look.fill != "" {
			style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{look.fill}}
		}
		if b.styles[look.name], err = b.NewStyle(style); err != nil {
			return err
		}
	}
	return nil
}

var columnWidths = map[kind]float64{ofItems: 36, ofTests: 60, ofState: 17, ofWords: 18, ofTime: 30, ofProse: 36, ofCase: 12, ofName: 50, "label": 22, "value": 90}

func (b workbook) addSheet(name string, s sheet) error {
	if _, err := b.NewSheet(name); err != nil {
		return err
	}
	var err error
	if corner, _ := excelize.CoordinatesToCellName(len(s.columns), len(s.rows)+1); s.title != "" {
		err = b.AutoFilter(name, "A1:"+corner, nil) // first, as it resets the sheet's properties
	}
	err = errors.Join(err, b.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.SetPageLayout(name, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}),
		b.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: "'" + name + "'!$1:$1", Scope: name}))
	if err != nil {
		return err
	}
	w, err := b.NewStreamWriter(name)
	if err != nil {
		return err
	}
	values := make([]any, len(s.columns)) // the library's type
	for i, c := range s.columns {
		values[i] = excelize.Cell{StyleID: b.styles["header"], Value: c.header}
		err = errors.Join(err, w.SetColWidth(i+1, i+1, columnWidths[c.kind]))
	}
	err = errors.Join(err, w.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}), w.SetRow("A1", values))
	for r := 0; r < len(s.rows) && err == nil; r++ {
		lines := 1
		for i, c := range s.rows[r] {
			value, style := c.String(), b.styles[""]
			if k := s.columns[i].kind; k == ofState {
				style = b.styles[tone(value)]
			} else if k == "label" {
				style = b.styles["label"]
			}
			if len(value) > excelize.TotalCellChars {
				value = strings.ToValidUTF8(value[:excelize.TotalCellChars-20], "") + "… (cut short)"
			}
			values[i] = excelize.Cell{StyleID: style, Value: value}
			lines = max(lines, wrappedLines(value, columnWidths[s.columns[i].kind]))
		}
		err = w.SetRow(fmt.Sprint("A", r+2), values, excelize.RowOpts{Height: min(float64(13*lines+5), excelize.MaxRowHeight)})
	}
	return errors.Join(err, w.Flush())
}

// wrappedLines estimates the lines that a value takes. Not every spreadsheet fits rows on opening.
func wrappedLines(value string, width float64) (lines int) {
	for line := range strings.Lines(value) {
		lines += 1 + int(float64(lipgloss.Width(line))/(width*0.92))
	}
	return lines
}
