package userfile

import "github.com/furrow/furrow/plugins/sdk/seedlist"

// LabelledSeeds reads a file as seedlist.Seeds does.
func LabelledSeeds(path string) (seeds []seedlist.Seed, warnings []string, err error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, nil, err
	}
	return seedlist.Seeds(path, text)
}

// Seeds is LabelledSeeds without the labels.
func Seeds(path string) (urls, warnings []string, err error) {
	seeds, warnings, err := LabelledSeeds(path)
	for _, seed := range seeds {
		urls = append(urls, seed.URL)
	}
	return urls, warnings, err
}

// Domains reads a file as seedlist.Domains does.
func Domains(path string) (domains, warnings []string, err error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, nil, err
	}
	return seedlist.Domains(path, text)
}
