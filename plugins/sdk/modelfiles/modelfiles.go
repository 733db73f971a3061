// Package modelfiles says which files make up the multilingual word model, and where they lie on this machine.
package modelfiles

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// The model's name on Hugging Face, and the commit that is used.
const (
	Repository = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	Revision   = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)

// The names of the model's files.
const (
	Tokenizer = "tokenizer.json"
	Weights   = "model.safetensors"
)

// Env is the environment variable that names the model's folder, or is "off".
const Env = "FURROW_MODEL"

// The reasons why there is no model.
var (
	ErrOff     = errors.New("the word model is turned off by " + Env)
	ErrMissing = errors.New("the word model is not installed")
)

// File is one of the model's files.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// Files lists the files as they are at Revision.
func Files() []File {
	return []File{
		{Tokenizer, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
		{Weights, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
	}
}

// Dir returns the folder where the model belongs, whether or not it is there, or ErrOff.
func Dir() (string, error) {
	switch dir := os.Getenv(Env); dir {
	case "off":
		return "", ErrOff
	case "":
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w: %s names no folder, and %w", ErrMissing, Env, err)
		}
		return filepath.Join(cache, "furrow", "model"), nil
	default:
		return dir, nil
	}
}

// Find returns the folder that holds the model, or an error that wraps ErrOff or ErrMissing. It reads no file.
func Find() (string, error) {
	dir, err := Dir()
	if err != nil {
		return "", err
	}
	for _, file := range Files() {
		path := filepath.Join(dir, file.Name)
		info, err := os.Stat(path)
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrMissing, err)
		}
		if info.Size() != file.Size {
			return "", fmt.Errorf("%w: %s has %d bytes instead of %d", ErrMissing, path, info.Size(), file.Size)
		}
	}
	return dir, nil
}
