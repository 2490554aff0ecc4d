package format

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// npyFile writes an array as NumPy does. The type is such as "<f8", and the shape such as "2, 3".
func npyFile[T any](dtype, shape string, fortran bool, elements []T) string {
	order := map[bool]string{false: "False", true: "True"}[fortran]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", dtype, order, shape)
	file := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header)))
	var byteOrder binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		byteOrder = binary.BigEndian
	}
	file, err := binary.Append(append(file, header...), byteOrder, elements)
	if err != nil {
		panic(err)
	}
	return string(file)
}

func npyIndices(indices ...int32) string {
	return npyFile("<i4", fmt.Sprint(len(indices), ","), false, indices)
}

// zipFile packs members, by their names.
func zipFile(members map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = member.Write([]byte(members[name]))
	}
	_ = archive.Close()
	return file.String()
}

// sparseMembers returns the arrays of the matrix [5 0 7; 2 3 9] in SciPy's csr, with some of them replaced.
func sparseMembers(replaced map[string]string) map[string]string {
	members := map[string]string{
		"format.npy":  npyFile("|S3", "", false, []byte("csr")),
		"shape.npy":   npyIndices(2, 3),
		"indptr.npy":  npyIndices(0, 2, 5),
		"indices.npy": npyIndices(2, 0, 0, 1, 2),
		"data.npy":    npyFile("<f8", "5,", false, []float64{7, 5, 2, 3, 9}),
	}
	maps.Copy(members, replaced)
	return members
}

// workbookMembers returns the parts of a workbook whose sheets, S1, S2, …, have the given rows in XML.
func workbookMembers(sheets ...string) map[string]string {
	members := map[string]string{"xl/sharedStrings.xml": `<sst count="1"><si><t>x</t></si></sst>`}
	var names, links string
	for i, rows := range sheets {
		names += fmt.Sprintf(`<sheet name="S%d" sheetId="%[1]d" r:id="r%[1]d"/>`, i+1)
		links += fmt.Sprintf(`<Relationship Id="r%d" Target="worksheets/sheet%[1]d.xml"/>`, i+1)
		part := fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)
		members[part] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	const namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	members["xl/workbook.xml"] = `<workbook xmlns:r="` + namespace + `"><sheets>` + names + "</sheets></workbook>"
	members["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	members["xl/styles.xml"] = "<styleSheet/>"
	return members
}

func workbookFile(sheets ...string) string { return zipFile(workbookMembers(sheets...)) }

// sheetRows returns the XML of lines of comma-separated cells, which start at B2.
func sheetRows(text string) string {
	var xml strings.Builder
	for i, line := range strings.Fields(text) {
		fmt.Fprintf(&xml, `<row r="%d">`, i+2)
		for j, cell := range strings.Split(line, ",") {
			if isNumber(cell) {
				fmt.Fprintf(&xml, `<c r="%c%d"><v>%s</v></c>`, 'B'+j, i+2, cell)
			} else if cell != "" {
				fmt.Fprintf(&xml, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'B'+j, i+2, cell)
			}
		}
		xml.WriteString("</row>")
	}
	return xml.String()
}

var (
	denseArray = npyFile("<f8", "2, 3", false, []float64{5, 0, 7, 2, 3, 9})
	namedSheet = sheetRows(",x,y,z a,5,0,7 b,2,3,9")
)

const prismModel = "# Transitions (DTMC)\n2 3\n0 1 1 go\n1 0 0.25\n1 1 3/4\n"

var goodMatrixFiles = []tableCase{
	{name: "floats", text: denseArray, want: bareTable},
	{name: "by columns", text: npyFile("<i8", "2, 3", true, []int64{5, 2, 0, 3, 7, 9}), want: bareTable},
	{name: "big-endian", text: npyFile(">u2", "2, 3", false, []uint16{5, 0, 7, 2, 3, 9}), want: bareTable},
	{name: "single precision", text: npyFile("<f4", "1, 2", false, []float32{0.1, 0.9}), want: "[] [] 1/10 9/10"},
	{name: "truth values", text: npyFile("|b1", "1, 2", false, []bool{false, true}), want: "[] [] 0 1"},
	{name: "savez", text: zipFile(map[string]string{"arr_0.npy": denseArray}), want: bareTable},
	{name: "one of two arrays", text: zipFile(map[string]string{"P.npy": denseArray, "pi.npy": npyIndices(1)}),
		opts: TableOptions{Sheet: "P"}, want: bareTable},
	{name: "csr", text: zipFile(sparseMembers(nil)), want: bareTable},
	{name: "csc", want: "[] [] 5 2; 0 3; 7 9", text: zipFile(sparseMembers(map[string]string{
		"format.npy": npyFile("|S3", "", false, []byte("csc")), "shape.npy": npyIndices(3, 2),
	}))},
	{name: "coo with a repeat", want: "[] [] 12 0 0; 2 3 9", text: zipFile(sparseMembers(map[string]string{
		"format.npy": npyFile("|S3", "", false, []byte("coo")),
		"row.npy":    npyIndices(0, 0, 1, 1, 1), "col.npy": npyIndices(0, 0, 0, 1, 2),
	}))},
	{name: "workbook", text: workbookFile("", namedSheet), want: namedTable},
	{name: "one of two sheets", text: workbookFile(sheetRows("1"), namedSheet), opts: TableOptions{Sheet: "S2"},
		want: namedTable},
	{name: "stored as a float", text: workbookFile(sheetRows("7.0000000000000007E-2,0.93")),
		want: "[] [] 7/100 93/100"},
	{name: "PRISM", text: prismModel, want: "[] [] 0 1; 1/4 3/4"},
	{name: "PRISM by its shape", text: "2 3\n0 1 1\n1 0 0.25\n1 1 0.75\n", opts: square, want: "[] [] 0 1; 1/4 3/4"},
	{name: "Fortran", text: "%%MatrixMarket matrix array real general\n1 2\n2.5D-01\n0.75d0\n", want: "[] [] 1/4 3/4"},
}

func withSparse(name, array string) string {
	return zipFile(sparseMembers(map[string]string{name: array}))
}

var badMatrixFiles = []tableCase{
	{name: "array cut short", text: denseArray[:len(denseArray)-1], want: "cut short"},
	{name: "header cut short", text: denseArray[:20], want: "cut short"},
	{name: "two arrays", text: denseArray + denseArray, want: "goes on after its first array"},
	{name: "vector", text: npyIndices(1, 2), want: "the array has 1"},
	{name: "complex", text: npyFile("<c16", "1, 1", false, []float64{1, 0}), want: "astype(float)"},
	{name: "pickle", text: npyFile("|O", "1, 1", false, []byte("x")), want: "astype(float)"},
	{name: "not a number", text: npyFile("<f8", "1, 2", false, []float64{1, math.NaN()}), want: "[0, 1] is NaN"},
	{name: "huge shape", text: npyFile("<f8", "4294967296, 4294967296", false, []float64{1}), want: "past the limit"},
	{name: "large shape", text: npyFile("<f8", "7000, 7000", false, []float64{1}), want: "cut short"},
	{name: "huge header", text: npyMagic + "\x02\x00\xff\xff\xff\xff{", want: "cut short"},
	{name: "which array", text: zipFile(map[string]string{"P.npy": denseArray, "Q.npy": denseArray}),
		want: "--sheet NAME"},
	{name: "huge sparse shape", text: withSparse("shape.npy", npyIndices(2e9, 2e9)), want: "past its limits"},
	{name: "column outside", text: withSparse("indices.npy", npyIndices(3, 0, 0, 1, 2)), want: "past its limits"},
	{name: "rows out of order", text: withSparse("indptr.npy", npyIndices(0, 5, 2)), want: "does not fit"},
	{name: "too few values", text: withSparse("data.npy", npyIndices(1)), want: "for each entry"},
	{name: "diagonals", text: withSparse("format.npy", npyFile("|S3", "", false, []byte("dia"))), want: "tocsr()"},
	{name: "another archive", text: zipFile(map[string]string{"p.csv": "1"}), want: "neither .xlsx nor .npz"},
	{name: "archive cut short", text: workbookFile(namedSheet)[:200], want: "damaged or cut short"},
	{name: "which sheet", text: workbookFile(namedSheet, namedSheet), want: `"S1" and "S2" hold data: give --sheet`},
	{name: "no such sheet", text: workbookFile(namedSheet), opts: TableOptions{Sheet: "P"}, want: `no sheet "P"`},
	{name: "empty workbook", text: workbookFile(""), want: "no sheet holds data"},
	{name: "formula", text: workbookFile(`<row r="1"><c r="A1"><f>1/3</f></c></row>`), want: "A1 was never computed"},
	{name: "negative string", text: workbookFile(`<row r="1"><c r="A1" t="s"><v>-1</v></c></row>`), want: "damaged"},
	{name: "no such string", text: workbookFile(`<row r="1"><c r="A1" t="s"><v>1</v></c></row>`), want: "damaged"},
	{name: "huge row", text: workbookFile(`<row r="2000000000"><c r="A1"><v>1</v></c></row>`), want: "past the limit"},
	{name: "mistyped count", text: "from,to,p\na,a,about 9\na,b,1\nb,a,1\nb,b,2\n", opts: square, want: "line 2"},
	{name: "PRISM cut short", text: strings.TrimSuffix(prismModel, "1 1 3/4\n"), want: "after 2 of the 3"},
	{name: "PRISM too long", text: prismModel + "0 0 0\n", want: "more transitions than the 3"},
	{name: "PRISM's state", text: strings.Replace(prismModel, "1 0 ", "2 0 ", 1), want: "none of the states 0 to 1"},
	{name: "decision process", text: "# Transitions (MDP)\n2 2 3\n", want: "no Markov chain"},
	{name: "huge model", text: "# Transitions (DTMC)\n99999999999 1\n", want: "the limit is"},
	{name: "huge Matrix Market", text: "%%MatrixMarket matrix array real general\n9000000 9000000\n",
		want: "the limit is"},
}

func TestMatrixFiles(t *testing.T) {
	for _, c := range goodMatrixFiles {
		table, err := ReadTable(strings.NewReader(c.text), "f", c.opts)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := entries(table); got != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
	for _, c := range badMatrixFiles {
		_, err := ReadTable(strings.NewReader(c.text), "f", c.opts)
		wantError(t, c.name, withSettings(err), c.want)
	}
}

// A bomb is refused by the size that it declares, and a member may not outgrow that.
func TestZipBombs(t *testing.T) {
	for _, name := range []string{"arr_0.npy", "xl/workbook.xml"} {
		for declared, want := range map[uint64]string{1 << 29: "expands", 1 << 63: "expands", 8: "damaged"} {
			var file bytes.Buffer
			archive := zip.NewWriter(&file)
			header := zip.FileHeader{Name: name, UncompressedSize64: declared}
			header.CompressedSize64 = uint64(len(denseArray))
			member, _ := archive.CreateRaw(&header)
			_, _ = member.Write([]byte(denseArray))
			_ = archive.Close()
			_, err := ReadTable(&file, "f", TableOptions{})
			wantError(t, fmt.Sprint(name, " of ", declared), err, want)
		}
	}
}

// readsOrRefuses checks that a file gives a well-formed table, or an error of one line.
func readsOrRefuses(t *testing.T, file, name string) {
	table, err := ReadTable(strings.NewReader(file), name, square)
	if !oneLine(t, err) {
		return
	}
	for i, row := range table.Rows {
		for k, c := range row {
			if c.Value.Sign() == 0 || c.Col < 0 || int(c.Col) >= table.Cols || k > 0 && row[k-1].Col >= c.Col {
				t.Fatalf("row %d is %v", i, row)
			}
		}
	}
}

func FuzzNumPy(f *testing.F) {
	for _, c := range slices.Concat(goodMatrixFiles, badMatrixFiles) {
		if strings.HasPrefix(c.text, npyMagic) {
			f.Add(c.text)
		}
	}
	f.Fuzz(func(t *testing.T, file string) { readsOrRefuses(t, file, "f.npy") })
}

// fuzzMembers changes one member of an archive at a time, since a checksum stops any change to the whole.
func fuzzMembers(f *testing.F, members map[string]string) {
	names := slices.Sorted(maps.Keys(members))
	for i, name := range names {
		f.Add(uint8(i), members[name])
	}
	f.Fuzz(func(t *testing.T, i uint8, content string) {
		changed := maps.Clone(members)
		changed[names[int(i)%len(names)]] = content
		readsOrRefuses(t, zipFile(changed), "f")
	})
}

func FuzzSparseNPZ(f *testing.F) { fuzzMembers(f, sparseMembers(nil)) }

func FuzzWorkbook(f *testing.F) {
	fuzzMembers(f, workbookMembers(namedSheet+`<row r="9"><c r="B9" t="s"><v>0</v></c></row>`))
}

func FuzzArchive(f *testing.F) {
	for _, name := range []string{"matrix.npz", "matrix.xlsx"} {
		file, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(file))
	}
	f.Fuzz(func(t *testing.T, file string) { readsOrRefuses(t, file, "f") })
}

func FuzzPRISM(f *testing.F) {
	f.Add(prismModel)
	f.Fuzz(func(t *testing.T, file string) {
		if !largeClaim.MatchString(file) {
			readsOrRefuses(t, file, "f.tra")
		}
	})
}
