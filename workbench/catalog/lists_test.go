package catalog

import (
	"strconv"
	"testing"
)

func FuzzRepeated(f *testing.F) {
	for _, seed := range []string{"3", "3^6", "3^0", "^", "3^-1", "3^2^2", "1^99999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		value, times, err := repeated(word, strconv.Atoi)
		if err != nil {
			return
		}
		again, timesAgain, err := repeated(strconv.Itoa(value)+"^"+strconv.Itoa(times), strconv.Atoi)
		if times < 0 || err != nil || again != value || timesAgain != times {
			t.Errorf("%q is %d, %d times, which does not read back", word, value, times)
		}
	})
}
