package main

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench"
)

func TestAListOfEigenvaluesIsWrittenAsPackageJSONWould(t *testing.T) {
	for _, instance := range []string{
		"matrix --matrix '[1]'", "jerrum-sinclair --graph path:6",
		"matrix --matrix '[0 1 0 0; 0 0 1 0; 0 1/2 0 1/2; 1/3 0 1/3 1/3]'",
		"matrix --rates --matrix '[0 1 0; 1 0 1; 0 3 0]'",
	} {
		a := testkit.Must(workbench.Open(t.Context(), instance))
		report := testkit.Must(a.SpectrumReport(t.Context(),
			workbench.SpectrumRequest{Exact: true, Coefficients: true}))
		var text, indented bytes.Buffer
		if err := writeSpectrumJSON(&text, report); err != nil {
			t.Fatal(err)
		}
		if err := json.Indent(&indented, text.Bytes(), "", "  "); err != nil || indented.String() != text.String() {
			t.Errorf("%s: this is not indented JSON (%v):\n%s", instance, err, &text)
		}
		var got, want any
		_ = json.Unmarshal(text.Bytes(), &got)
		err := json.Unmarshal(testkit.Must(json.Marshal(report)), &want)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v (%v)", instance, got, want, err)
		}
	}
}
