package format

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/thedatashed/xlsxreader"
)

// The size of Excel's sheets.
const (
	maxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
)

// readWorkbook returns a sheet of an .xlsx file as CSV of at most limit bytes. With no name
// it takes the one sheet that holds data.
func readWorkbook(archive *zip.Reader, name string, limit int64) (s source, err error) {
	defer failOnPanic(&err, "the workbook is damaged")
	for _, member := range archive.File {
		if strings.EqualFold(member.Name, "xl/sharedStrings.xml") {
			if err := checkSharedStrings(member, limit); err != nil {
				return source{}, err
			}
		}
	}
	members := new(zip.ReadCloser)
	members.File = archive.File
	book, err := xlsxreader.OpenReaderZip(members)
	if err != nil {
		return source{}, fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer func() { _ = book.Close() }() // it stops the library's goroutine; there is no file to close

	candidates := book.Sheets
	if name == "" {
		if candidates, err = sheetsWithData(book); err != nil {
			return source{}, err
		}
	}
	if name, err = chooseMember("sheet", name, candidates); err != nil {
		return source{}, err
	}
	text, err := sheetText(book, name, limit)
	if err != nil {
		return source{}, fmt.Errorf("sheet %s: %w", show(name), err)
	}
	return source{text: text, sheet: name}, nil
}

// sheetsWithData lists the sheets in which some cell has a value or a formula.
func sheetsWithData(book *xlsxreader.XlsxFileCloser) ([]string, error) {
	var names []string
	seen := map[*zip.File]bool{}
	for _, name := range book.Sheets {
		member := book.GetSheetFileForSheetName(name)
		if seen[member] {
			return nil, errors.New("the workbook is damaged: two sheets are stored in one place")
		}
		seen[member] = true
		err := eachElement(member, func(_ *xml.Decoder, element xml.StartElement) error {
			if tag := element.Name.Local; tag != "v" && tag != "is" && tag != "f" {
				return nil
			}
			names = append(names, name)
			return io.EOF
		})
		if err != nil {
			return nil, fmt.Errorf("sheet %s: %w", show(name), err)
		}
	}
	return names, nil
}

// sheetText writes a sheet as CSV whose lines have the numbers of the sheet's rows.
// Empty columns to the left and right of the data are left out.
func sheetText(book *xlsxreader.XlsxFileCloser, name string, limit int64) (string, error) {
	if err := checkCells(book.GetSheetFileForSheetName(name)); err != nil {
		return "", err
	}
	var rows []xlsxreader.Row
	first, last := maxSheetColumns, -1 // of the columns
	size := int64(0)
	for row := range book.ReadRows(name) {
		if row.Error != nil {
			return "", fmt.Errorf("row %d is damaged: %w", row.Index, row.Error)
		}
		for _, cell := range row.Cells {
			first = min(first, cell.ColumnIndex())
			last = max(last, cell.ColumnIndex())
			size += int64(len(cell.Value))
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return "", errors.New("it is empty")
	}
	fields := make([]string, last-first+1)
	if size+int64(len(rows))*int64(len(fields)) > limit {
		return "", errExpands
	}
	var text strings.Builder
	w := NewCSVWriter(&text) // whose writes to memory cannot fail
	line := 1
	for _, row := range rows {
		if row.Index < line || row.Index > maxSheetRows {
			return "", fmt.Errorf("row %d is out of order, or past the limit of %d", row.Index, maxSheetRows)
		}
		for ; line < row.Index; line++ {
			_ = w.Write(nil)
		}
		clear(fields)
		for _, cell := range row.Cells {
			fields[cell.ColumnIndex()-first] = cellText(cell)
		}
		_ = w.Write(fields)
		line++
	}
	err := w.Flush()
	return text.String(), err
}

// cellText spells what a cell stores, whatever its style shows: 25% is stored as 0.25.
func cellText(cell xlsxreader.Cell) string {
	switch cell.Type {
	case xlsxreader.TypeBoolean:
		if truth, err := strconv.ParseBool(cell.Value); err == nil {
			return strings.ToUpper(strconv.FormatBool(truth))
		}
	case xlsxreader.TypeNumerical:
		// Excel stores a typed 0.07 as 7.0000000000000007E-2.
		if x, err := strconv.ParseFloat(cell.Value, 64); err == nil && !isNatural(cell.Value) {
			return strconv.FormatFloat(x, 'g', -1, 64)
		}
	}
	return strings.Join(strings.Fields(cell.Value), " ")
}

// eachElement visits the elements of an XML file in an archive, until visit returns an error.
// That is io.EOF to stop with no failure.
func eachElement(member *zip.File, visit func(*xml.Decoder, xml.StartElement) error) error {
	r, err := member.Open()
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	for decoder := xml.NewDecoder(r); ; {
		token, err := decoder.Token()
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("the workbook is damaged: %w", err)
		}
		if element, ok := token.(xml.StartElement); ok {
			err = visit(decoder, element)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// checkSharedStrings refuses a number of strings that the file cannot hold, since the library allocates it.
func checkSharedStrings(member *zip.File, limit int64) error {
	const bytesPerCell = 16 // at least, in a sheet's XML
	return eachElement(member, func(_ *xml.Decoder, root xml.StartElement) error {
		for _, attribute := range root.Attr {
			count, _ := strconv.ParseInt(attribute.Value, 10, 64)
			if attribute.Name.Local == "count" && count > limit/bytesPerCell {
				return fmt.Errorf("the workbook is damaged: it claims %d strings", count)
			}
		}
		return io.EOF
	})
}

var cellAddress = regexp.MustCompile(`^[A-Z]{1,3}[0-9]+$`)

// checkCells refuses a sheet that the library would cut short or misread in silence. It also keeps
// from the library the negative index of a string, on which that panics in a goroutine of its own.
func checkCells(member *zip.File) error {
	return eachElement(member, func(decoder *xml.Decoder, element xml.StartElement) error {
		if element.Name.Local != "c" {
			return nil
		}
		cell, err := readStoredCell(decoder, element)
		switch {
		case err != nil:
			return fmt.Errorf("the workbook is damaged: %w", err)
		case !cellAddress.MatchString(cell.address):
			return errors.New("a cell has no address; save the workbook again, or as CSV")
		case cell.kind == "s" && strings.Contains(cell.value, "-"):
			return fmt.Errorf("the cell %s is damaged", cell.address)
		case cell.formula && cell.value == "" && cell.kind != "str":
			return fmt.Errorf("the formula in %s was never computed; open the workbook and save it again", cell.address)
		case cell.texts > 1:
			return fmt.Errorf("the text in %s has several styles; give it one, or save the sheet as CSV", cell.address)
		}
		return nil
	})
}

// A storedCell is what [checkCells] needs of a cell's XML.
type storedCell struct {
	address, kind string
	value         string
	formula       bool
	texts         int // the parts of a text that stands in the cell itself
}

// readStoredCell reads from the start of a cell to its end.
func readStoredCell(decoder *xml.Decoder, start xml.StartElement) (cell storedCell, err error) {
	for _, attribute := range start.Attr {
		switch attribute.Name.Local {
		case "r":
			cell.address = attribute.Value
		case "t":
			cell.kind = attribute.Value
		}
	}
	var value strings.Builder
	for tag := ""; ; {
		token, err := decoder.Token()
		if err != nil {
			return cell, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			tag = token.Name.Local
			cell.formula = cell.formula || tag == "f"
			if tag == "t" {
				cell.texts++
			}
			if tag == "c" {
				return cell, errors.New("a cell holds another")
			}
		case xml.CharData:
			if tag == "v" {
				value.Write(token)
			}
		case xml.EndElement:
			tag = ""
			if token.Name == start.Name {
				cell.value = value.String()
				return cell, nil
			}
		}
	}
}
