package main

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench"
)

// writeSpectrumJSON writes a report that has a list of eigenvalues, with that list last. Each exact eigenvalue
// repeats its polynomial, so the list may take a gigabyte. Package json would hold all of that and scan it three
// times, so it is given one entry at a time, and no polynomial.
func writeSpectrumJSON(w io.Writer, r *workbench.SpectrumReport) error {
	rest := *r
	rest.Eigenvalues = nil
	var head bytes.Buffer
	if err := writeJSON(&head, &rest); err != nil {
		return err
	}
	if _, err := w.Write(bytes.TrimSuffix(head.Bytes(), []byte("\n}\n"))); err != nil {
		return err
	}
	separator := ",\n  \"eigenvalues\": [\n    "
	for _, record := range spectrum.Records(r.Eigenvalues) {
		if err := writeEigenvalueJSON(w, separator, record); err != nil {
			return err
		}
		separator = ",\n    "
	}
	return writeStrings(w, "\n  ]\n}\n")
}

// writeEigenvalueJSON writes a separator and an entry of the list. Any polynomial comes before its interval, and
// has no character that needs an escape.
func writeEigenvalueJSON(w io.Writer, separator string, record spectrum.Record) error {
	polynomial := record.Polynomial
	record.Polynomial = ""
	text, err := json.MarshalIndent(record, "    ", "  ")
	if err != nil {
		return err
	}
	if polynomial == "" {
		return writeStrings(w, separator, string(text))
	}
	at := bytes.Index(text, []byte(`"interval"`))
	return writeStrings(w, separator, string(text[:at]), `"polynomial": "`, polynomial, "\",\n      ",
		string(text[at:]))
}

func writeStrings(w io.Writer, texts ...string) error {
	for _, text := range texts {
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
	}
	return nil
}
