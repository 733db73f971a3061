package cluster

import (
	"fmt"
	"testing"
)

func TestReportsThatShareOnlyTheirPhrasesStayApartInASmallArchive(t *testing.T) {
	corpus := &Corpus{}
	for _, report := range [][2]string{
		{"Wheat ship aground off Varna", "The Liberian vessel Astra is aground off Varna with 30,000 tonnes of wheat, the " +
			"shipping agency said. Tugs from Varna failed to free the Astra in heavy weather."},
		{"Sugar ship docks at Leith", "The Liberian vessel Boreal has docked at Leith with 4,000 tonnes of sugar, the " +
			"shipping agency said. The Boreal lost her engine in heavy weather and was towed to Leith."},
		{"Astra still stuck near Varna", "Salvors began to unload wheat from the Astra, which ran aground near Varna on " +
			"Monday. Officials in Varna hope that tugs can refloat the Astra by Friday."},
		{"Dairies cut the price of milk", "Dairies will pay farmers two cents less for milk from May, officials said."},
	} {
		corpus.Add(report[0], report[1], "en")
	}
	var got [][]int32
	for _, group := range storiesOf(t.Context(), corpus) {
		got = append(got, group.Members)
	}
	if fmt.Sprint(got) != "[[0 2] [1] [3]]" {
		t.Errorf("got %v", got)
	}
}
