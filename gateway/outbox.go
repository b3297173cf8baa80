package gateway

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"
)

const (
	// What the kernel has not taken may be this much, and one write of it may last this long.
	maxQueuedBytes = 256 << 10
	writeTimeout   = 10 * time.Second
	// kernelBufferBytes keeps the kernel from holding megabytes for a client that does not read.
	kernelBufferBytes = 32 << 10
)

// outbox writes bytes in order and never waits.
//
// Nearly always the kernel takes them at once, for one system call on the caller's goroutine. What it
// does not take is queued, and a goroutine exists for as long as there is a queue.
type outbox struct {
	conn   net.Conn
	failed func(*reason) // never called under mu

	mu       sync.Mutex
	direct   directWriter
	held     []byte // goes out with the next write
	queue    []byte
	inFlight int           // bytes that drain is writing
	draining chan struct{} // set while drain runs, and closed when it ends
	finished bool          // nothing more is taken
	cutOff   bool          // nothing more is written
}

func (o *outbox) init(conn net.Conn, failed func(*reason)) {
	o.conn, o.failed = conn, failed
	o.direct.init(conn)
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(kernelBufferBytes)
	}
}

// write does not keep frames. At a full queue the client goes: every state is whole, so it loses
// nothing by returning, while a gap in the stream would go unnoticed.
func (o *outbox) write(frames []byte) {
	o.mu.Lock()
	overflow := !o.finished && len(o.queue)+o.inFlight+len(frames) > maxQueuedBytes
	if !o.finished && !overflow {
		o.push(frames)
	}
	o.finished = o.finished || overflow
	o.mu.Unlock()
	if overflow {
		o.failed(slowReader)
	}
}

// hold keeps bytes back until the next write, which may be empty.
func (o *outbox) hold(bytes []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.held = append(o.held, bytes...)
}

// finish writes the last frames behind those that wait. Without any, it drops those too.
func (o *outbox) finish(last []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.finished = true
	if last == nil {
		o.cutOff, o.queue = true, nil
		_ = o.conn.SetWriteDeadline(past)
		if tcp, ok := o.conn.(*net.TCPConn); ok && o.draining != nil {
			_ = tcp.SetLinger(0) // or the kernel would keep its share for minutes
		}
		return
	}
	_ = o.conn.SetWriteDeadline(time.Now().Add(closeGrace))
	if o.push(last); o.draining == nil {
		o.closeWrite()
	}
}

// wait returns when nothing is being written. After finish that takes closeGrace at most.
func (o *outbox) wait() {
	o.mu.Lock()
	draining := o.draining
	o.mu.Unlock()
	if draining != nil {
		<-draining
	}
}

func (o *outbox) isCutOff() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.cutOff
}

func (o *outbox) push(frames []byte) {
	if o.held != nil {
		frames, o.held = append(o.held, frames...), nil
	}
	if o.cutOff || len(frames) == 0 {
		return
	}
	if o.draining == nil {
		if frames = frames[o.direct.write(frames):]; len(frames) == 0 {
			return
		}
		o.draining = make(chan struct{})
		go o.drain(o.draining)
	}
	o.queue = append(o.queue, frames...)
}

func (o *outbox) drain(done chan struct{}) {
	defer close(done)
	for batch := o.next(); batch != nil; batch = o.next() {
		if _, err := o.conn.Write(batch); err != nil {
			o.finish(nil)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				o.failed(slowReader)
			} else {
				o.failed(lost)
			}
		}
	}
}

// next takes the whole queue, or ends the draining.
func (o *outbox) next() (batch []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	batch, o.queue, o.inFlight = o.queue, nil, len(o.queue)
	switch {
	case batch == nil && o.finished:
		o.draining = nil
		o.closeWrite()
	case batch == nil:
		o.draining = nil
		_ = o.conn.SetWriteDeadline(time.Time{}) // once expired, it would send the next write the slow way
	case !o.finished:
		_ = o.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	}
	return batch
}

// closeWrite lets the client see the end, so that it hangs up without waiting for us.
func (o *outbox) closeWrite() {
	if tcp, ok := o.conn.(*net.TCPConn); ok && !o.cutOff {
		_ = tcp.CloseWrite()
	}
}
