package format

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// float32Format starts the Format of a table that was stored in single precision.
const float32Format = "float32 "

// An array is the content of an .npy file.
type array struct {
	shape   []int
	fortran bool   // the first index varies fastest
	dtype   string // without its byte order, such as "f8"
	size    int    // the number of elements

	// float returns an element by its place in the file, and spell appends it. A float is spelt
	// as the shortest decimal that stands for it, so that 0.1 is read as 1/10.
	float func(k int) float64
	spell func(text []byte, k int) []byte
	text  string // the one element of an array of strings
}

const damagedArray = "the NumPy array is damaged or cut short"

// readArray reads an .npy file. The library allocates what a header claims, and fills a file
// that ends early with zeros, so each size is first checked against the file's.
func readArray(content string) (a *array, err error) {
	defer failOnPanic(&err, damagedArray)
	const version, headerLength = 6, 8                                        // places in the file
	claimed := binary.LittleEndian.Uint32([]byte(content[headerLength:][:4])) // version 1 uses only two bytes
	if content[version] > 1 && int64(claimed) > int64(len(content)) {
		return nil, errors.New(damagedArray)
	}
	rest := strings.NewReader(content)
	r, err := npy.NewReader(rest)
	if err != nil {
		return nil, errors.New(damagedArray)
	}
	header := r.Header.Descr
	a = &array{shape: header.Shape, fortran: header.Fortran, dtype: strings.Trim(header.Type, "'<>|="), size: 1}
	for _, length := range a.shape {
		if length < 0 || length > MaxEdges || a.size*length > MaxEdges {
			return nil, fmt.Errorf("the array's shape is past the limit of %d entries", MaxEdges)
		}
		a.size *= length
	}
	read := elementReaders[a.dtype]
	width, _ := natural(a.dtype[1:])
	if a.size == 1 && (a.dtype[0] == 'S' || a.dtype[0] == 'U') && width > 0 {
		read = readString
	}
	if read == nil {
		return nil, fmt.Errorf("an array of the type %s is not read; convert it with astype(float)", show(header.Type))
	}
	if int64(rest.Len()) < int64(a.size)*width {
		return nil, errors.New(damagedArray)
	}
	if a.dtype[0] != 'U' && int64(rest.Len()) > int64(a.size)*width {
		return nil, errors.New("the file goes on after its first array; save each array in a file of its own")
	}
	if err := read(r, a); err != nil {
		return nil, errors.New(damagedArray)
	}
	return a, nil
}

// elementReaders fill an array, by its type.
var elementReaders = map[string]func(*npy.Reader, *array) error{
	"b1": readBools,
	"i1": readNumbers[int8], "i2": readNumbers[int16], "i4": readNumbers[int32], "i8": readNumbers[int64],
	"u1": readNumbers[uint8], "u2": readNumbers[uint16], "u4": readNumbers[uint32], "u8": readNumbers[uint64],
	"f4": readNumbers[float32], "f8": readNumbers[float64],
}

type arrayNumber interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func readNumbers[T arrayNumber](r *npy.Reader, a *array) error {
	var elements []T
	a.float = func(k int) float64 { return float64(elements[k]) }
	a.spell = func(text []byte, k int) []byte { return fmt.Append(text, elements[k]) }
	if bits := map[string]int{"f4": 32, "f8": 64}[a.dtype]; bits > 0 { // the same, sooner
		a.spell = func(text []byte, k int) []byte { return strconv.AppendFloat(text, a.float(k), 'g', -1, bits) }
	}
	return r.Read(&elements)
}

func readBools(r *npy.Reader, a *array) error {
	var elements []bool
	a.float = func(k int) float64 {
		if elements[k] {
			return 1
		}
		return 0
	}
	a.spell = func(text []byte, k int) []byte { return strconv.AppendInt(text, int64(a.float(k)), 10) }
	return r.Read(&elements)
}

func readString(r *npy.Reader, a *array) error { return r.Read(&a.text) }

// holdsIntegers says whether the array can serve as indices.
func (a *array) holdsIntegers() bool { return a.dtype[0] == 'i' || a.dtype[0] == 'u' }

// An arrayTable is a table that is being filled from the elements of an array.
type arrayTable struct {
	Table
	elements *array
	numbers  numbers
}

func newArrayTable(rows, cols int64, elements *array, format string, threads int) (*arrayTable, error) {
	if elements.float == nil {
		return nil, errors.New("the array holds text, not numbers")
	}
	if elements.dtype == "f4" {
		format = float32Format + format
	}
	t := &arrayTable{Table: Table{Format: format, fractions: elements.dtype[0] != 'f'}, elements: elements}
	return t, t.startEntries(rows, cols, int64(elements.size), threads)
}

// An arrayPart has the elements from first to end−1 as decimals, of which some may be notDecimal.
type arrayPart struct {
	first, end int
	decimals   []decimal
}

// putAll adds each element at its place, which is within the table. A row's columns may come in any order.
func (t *arrayTable) putAll(place func(k int) (i, j int)) error {
	taken := 0
	take := func(p *arrayPart) bool {
		p.first, p.end = taken, min(taken+runEntries, t.elements.size)
		taken = p.end
		return p.first < p.end
	}
	return pipeline(t.packed.threads, take, t.elements.convert, func(p *arrayPart) error {
		for k := p.first; k < p.end; k++ {
			i, j := place(k)
			if d := p.decimals[k-p.first]; d.exponent != notDecimal {
				t.packed.add(i, j, d)
			} else if err := t.put(i, j, k); err != nil {
				return err
			}
		}
		return nil
	})
}

// convert sets the decimals of a part.
func (a *array) convert(p *arrayPart) {
	p.decimals = p.decimals[:0]
	var text []byte
	for k := p.first; k < p.end; k++ {
		d, ok := decimal{}, true
		if a.float(k) != 0 {
			text = a.spell(text[:0], k)
			d, ok = wholeDecimal(text)
		}
		if !ok {
			d.exponent = notDecimal
		}
		p.decimals = append(p.decimals, d)
	}
}

// put adds the element k, whatever it is, to row i and column j.
func (t *arrayTable) put(i, j, k int) error {
	x := t.elements.float(k)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("the entry [%d, %d] is %v, which is not a finite number", i, j, x)
	}
	value, err := t.packed.parse(string(t.elements.spell(nil, k)), &t.numbers)
	t.packed.add(i, j, value)
	return err
}

// finish returns the table, without the array behind it.
func (t *arrayTable) finish(kind string) *Table {
	t.finishEntries(kind, t.elements.dtype != "b1")
	table := t.Table
	return &table
}

// readDenseArray reads an .npy file that holds a matrix.
func readDenseArray(content, format string, threads int) (source, error) {
	a, err := readArray(content)
	if err != nil {
		return source{}, err
	}
	if len(a.shape) != 2 {
		return source{}, fmt.Errorf("a matrix has 2 dimensions, and the array has %d", len(a.shape))
	}
	rows, cols := a.shape[0], a.shape[1]
	t, err := newArrayTable(int64(rows), int64(cols), a, format, threads)
	if err != nil {
		return source{}, err
	}
	err = t.putAll(func(k int) (i, j int) {
		if a.fortran {
			return k % rows, k / rows
		}
		return k / cols, k % cols
	})
	if err != nil {
		return source{}, err
	}
	return source{matrix: t.finish("NumPy array"), dense: true}, nil
}

// An npzFile has the members of an .npz file, by the names of their arrays.
type npzFile map[string]*zip.File

// readNPZ reads what numpy.savez or scipy.sparse.save_npz wrote. The name picks one of several dense arrays.
func readNPZ(archive *zip.Reader, name string, threads int) (source, error) {
	file := npzFile{}
	for _, member := range archive.File {
		file[strings.TrimSuffix(member.Name, ".npy")] = member
	}
	if file["format"] != nil && file["shape"] != nil && name == "" {
		t, err := file.sparseMatrix(threads)
		return source{matrix: t}, err
	}
	name, err := chooseMember("array", name, slices.Sorted(maps.Keys(file)))
	if err != nil {
		return source{}, err
	}
	content, err := file.content(name)
	if err != nil {
		return source{}, err
	}
	return readDenseArray(content, "npz", threads)
}

// content unpacks the .npy file of an array.
func (f npzFile) content(name string) (string, error) {
	if f[name] == nil {
		return "", fmt.Errorf("the sparse matrix lacks its array %q", name)
	}
	var content strings.Builder
	r, err := f[name].Open()
	if err == nil {
		_, err = io.Copy(&content, r)
	}
	if err != nil {
		return "", fmt.Errorf("the array %s is damaged: %w", show(name), err)
	}
	return content.String(), nil
}

func (f npzFile) array(name string) (*array, error) {
	content, err := f.content(name)
	if err != nil {
		return nil, err
	}
	return readArray(content)
}

// indices reads an array of whole numbers from 0 to most.
func (f npzFile) indices(name string, most int) ([]int32, error) {
	a, err := f.array(name)
	if err != nil {
		return nil, err
	}
	if !a.holdsIntegers() {
		return nil, fmt.Errorf("the array %q does not hold integers", name)
	}
	indices := make([]int32, a.size)
	for k := range indices {
		index := a.float(k)
		if index < 0 || index > float64(most) {
			return nil, fmt.Errorf("the array %q holds %s, past its limits of 0 and %d", name, a.spell(nil, k), most)
		}
		indices[k] = int32(index)
	}
	return indices, nil
}

// sparseMatrix reads a SciPy matrix in the format csr, csc or coo.
func (f npzFile) sparseMatrix(threads int) (*Table, error) {
	format, err := f.array("format")
	if err != nil {
		return nil, err
	}
	shape, err := f.indices("shape", MaxVertices)
	if err != nil {
		return nil, err
	}
	if len(shape) != 2 {
		return nil, fmt.Errorf("a matrix has 2 dimensions, and the sparse array has %d", len(shape))
	}
	var rows, cols []int32
	switch height, width := int(shape[0]), int(shape[1]); format.text {
	case "csr":
		rows, cols, err = f.compressedIndices(height, width)
	case "csc":
		cols, rows, err = f.compressedIndices(width, height)
	case "coo":
		if rows, err = f.indices("row", height-1); err == nil {
			cols, err = f.indices("col", width-1)
		}
	default:
		err = fmt.Errorf("the sparse format %s is not read; convert the matrix with tocsr()", show(format.text))
	}
	if err != nil {
		return nil, err
	}
	data, err := f.array("data")
	if err != nil {
		return nil, err
	}
	if len(rows) != data.size || len(cols) != data.size {
		return nil, errors.New("the sparse matrix does not have one row and one column for each entry")
	}
	t, err := newArrayTable(int64(shape[0]), int64(shape[1]), data, "npz", threads)
	if err != nil {
		return nil, err
	}
	if err := t.putAll(func(k int) (i, j int) { return int(rows[k]), int(cols[k]) }); err != nil {
		return nil, err
	}
	return t.finish("SciPy sparse matrix"), nil
}

// compressedIndices returns both indices of each entry of a matrix that is stored line by line:
// by rows in csr, and by columns in csc. The arguments are the numbers of lines and of places in a line.
func (f npzFile) compressedIndices(lines, places int) (line, place []int32, err error) {
	if place, err = f.indices("indices", places-1); err != nil {
		return nil, nil, err
	}
	starts, err := f.indices("indptr", len(place))
	if err != nil {
		return nil, nil, err
	}
	if len(starts) != lines+1 || starts[0] != 0 || int(starts[lines]) != len(place) || !slices.IsSorted(starts) {
		return nil, nil, errors.New(`the array "indptr" does not fit the shape and the entries of the sparse matrix`)
	}
	line = make([]int32, len(place))
	for i := range lines {
		for k := starts[i]; k < starts[i+1]; k++ {
			line[k] = int32(i)
		}
	}
	return line, place, nil
}
