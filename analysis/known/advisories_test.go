package known

import (
	"bytes"
	"encoding/json"
	"testing"

	"mcpconf/analysis/model"
)

func TestAdvisoriesAreCompleteAndInOrder(t *testing.T) {
	decoder := json.NewDecoder(bytes.NewReader(advisoryData))
	decoder.DisallowUnknownFields()
	var rows []Advisory
	if err := decoder.Decode(&rows); err != nil {
		t.Fatal(err)
	}
	fixed := map[string]string{}
	for _, row := range rows {
		_, isFixed := model.ParseVersion(row.Fixed)
		if len(row.IDs) == 0 || isFixed == row.Malware || isFixed == (row.Fault == "") {
			t.Errorf("%s lacks its id, its fix or its fault", row.Package)
		}
		if model.CompareVersions(row.Fixed, fixed[row.Registry+row.Package]) < 0 {
			t.Errorf("the rows of %s are not in the order of their fixes", row.Package)
		}
		fixed[row.Registry+row.Package] = row.Fixed
	}
}
