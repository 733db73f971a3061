package meaning

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// weights is a safetensors file: the length of a header, the header in JSON, and the tensors.
// It is mapped, so that processes share its memory and closing it frees all of that at once.
type weights struct {
	file    *os.File
	mapped  []byte
	tensors map[string]struct {
		Span [2]int64 `json:"data_offsets"`
	}
	start int64 // of the first tensor
	err   error // names a tensor that was asked for in vain
}

func openWeights(path string) (*weights, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	w := &weights{file: file}
	if err := w.readHeader(); err != nil {
		w.close()
		return nil, fmt.Errorf("reading its weights: %w", err)
	}
	return w, nil
}

func (w *weights) readHeader() error {
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	if w.mapped, err = unix.Mmap(int(w.file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED); err != nil {
		return err
	}
	w.start = 8 + int64(binary.LittleEndian.Uint32(w.mapped))
	return json.NewDecoder(bytes.NewReader(w.mapped[8:])).Decode(&w.tensors)
}

func (w *weights) close() {
	_ = unix.Munmap(w.mapped)
	_ = w.file.Close()
}

// tensor returns the values of a tensor that has so many, or sets w.err.
func (w *weights) tensor(name string, values int) []float32 {
	span := w.tensors[name].Span
	if span[0] < 0 || span[1]-span[0] != 4*int64(values) || w.start+span[1] > int64(len(w.mapped)) {
		w.err = fmt.Errorf("it has no tensor %s of %d values", name, values)
		return nil
	}
	data := w.mapped[w.start+span[0] : w.start+span[1]]
	if cpu.IsBigEndian {
		return decodeFloats(data)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&data[0])), values)
}

// row reads one vector of a table. Read through the mapping, scattered rows would bring in their neighbours too,
// and soon all 384 MB of the table of tokens.
func (w *weights) row(table string, index int) ([]float32, error) {
	data := make([]byte, 4*Dimensions)
	span := w.tensors[table].Span
	at := span[0] + int64(index*len(data))
	if at >= span[1] {
		return nil, fmt.Errorf("it has no row %d of %s", index, table)
	}
	_, err := w.file.ReadAt(data, w.start+at)
	return decodeFloats(data), err
}

func decodeFloats(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, values) // it fails only if data is too short
	return values
}
