package verify

import (
	"fmt"
	"testing"
)

func BenchmarkRun(b *testing.B) {
	for _, size := range []int{DefaultSize, 5} {
		b.Run(fmt.Sprint("up to ", size), func(b *testing.B) {
			for b.Loop() {
				if _, err := Run(b.Context(), Catalogue(), Options{UpTo: size}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
