package probe

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

const (
	maxBytes = 16 << 20
	// Many small messages cost more than their bytes.
	maxLines = 50_000
	tailSize = 64 << 10
)

var errFlood = errors.New("it floods its output: more than 16 MiB or 50,000 lines")

// budget bounds all that one server may send, and ends the probe when it is spent.
type budget struct {
	bytes, lines atomic.Int64
	stop         context.CancelCauseFunc
}

// metered draws on a budget. Lines count only in a stream of messages.
type metered struct {
	io.ReadCloser
	budget *budget
	stream bool
}

func (m metered) Read(buffer []byte) (int, error) {
	n, err := m.ReadCloser.Read(buffer)
	if m.stream {
		m.budget.lines.Add(int64(bytes.Count(buffer[:n], []byte{'\n'})))
	}
	if m.budget.bytes.Add(int64(n)) > maxBytes || m.budget.lines.Load() > maxLines {
		m.budget.stop(errFlood)
		return n, errFlood
	}
	return n, err
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	data  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.data = append(t.data, data...)
	if len(t.data) > 2*tailSize {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-tailSize:])]
	}
	return len(data), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return string(t.data)
}
