package userfile

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
)

// Domains reads a blocklist: a domain on each line, or the lines of a hosts file.
func Domains(path string) (domains []string, err error) {
	text, err := ReadText(path)
	for number, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		names := strings.Fields(line)
		if len(names) > 1 && net.ParseIP(strings.Split(names[0], "%")[0]) != nil {
			names = slices.DeleteFunc(names[1:], func(name string) bool { // a hosts file's own entries
				return !strings.Contains(name, ".") || name == "localhost.localdomain" || name == "0.0.0.0"
			})
		}
		for _, name := range names {
			name = strings.TrimLeft(clean(name), "*.")
			if bareAddress.MatchString(strings.ToLower(name)) || webAddress.MatchString(name) {
				domains = append(domains, name)
			} else if len(domains) > 0 && len(names) == 1 && name != "" {
				return nil, fmt.Errorf("%s: line %d: %.100q is no domain: write it like example.com", path, number+1, name)
			}
		}
	}
	if err == nil && len(domains) == 0 {
		err = errors.New(path + " holds no domain: give one on each line, or a hosts file")
	}
	return domains, err
}
