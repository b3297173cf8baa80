package gateway

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"github.com/wizard/wizard/messages"
)

const (
	// What the kernel has not taken may be this much, and one write of it may last this long.
	maxQueuedBytes = 256 << 10
	writeTimeout   = 10 * time.Second
	// kernelBufferBytes keeps the kernel from holding megabytes for a client that does not read.
	kernelBufferBytes = 32 << 10
)

// outbox writes a socket's frames and never waits.
//
// Nearly always the kernel takes them at once, for one system call on the caller's goroutine. What it
// does not take goes into a backlog, and a goroutine exists for as long as there is one.
type outbox struct {
	owner *conn

	mu       sync.Mutex
	direct   directWriter
	tls      *tlsConn // takes the place of direct under the server's own TLS
	held     []byte   // goes out with the next write
	backlog  *backlog // set while drain runs
	finished bool     // nothing more is taken
	cutOff   bool     // nothing more is written
}

func (o *outbox) init(owner *conn) {
	o.owner = owner
	o.direct.init(o.conn())
	o.tls, _ = o.conn().(*tlsConn)
	if tcp := tcpOf(o.conn()); tcp != nil {
		_ = tcp.SetWriteBuffer(kernelBufferBytes)
	}
}

func (o *outbox) conn() net.Conn { return o.owner.in.Conn }

// tcpOf returns the TCP connection that conn is, or that it encrypts, and nil if there is none.
func tcpOf(conn net.Conn) *net.TCPConn {
	if encrypted, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = encrypted.NetConn()
	}
	tcp, _ := conn.(*net.TCPConn)
	return tcp
}

// write takes one frame for each of the messages, or else any frames without messages. It keeps neither.
//
// If the backlog is too long even without old states and chat, the client is cut off. It loses nothing
// by returning, while a missing answer would go unnoticed.
func (o *outbox) write(frames []byte, encoded ...*messages.ServerMessage) {
	o.mu.Lock()
	if o.finished {
		o.mu.Unlock()
		return
	}
	o.push(frames, encoded)
	backlog := o.backlog
	if backlog == nil {
		o.mu.Unlock()
		return
	}
	if backlog.size() > maxQueuedBytes {
		backlog.dropChatter(0)
	}
	overflow := backlog.size() > maxQueuedBytes
	o.finished = overflow
	overBudget := o.account()
	o.mu.Unlock()

	if overflow {
		o.owner.close(slowReader)
	}
	if overBudget {
		o.owner.g.output.enforce()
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
	if last != nil {
		_ = o.conn().SetWriteDeadline(time.Now().Add(closeGrace))
		if o.push(last, nil); o.backlog == nil {
			o.closeWrite()
		}
		return
	}
	o.cutOff = true
	_ = o.conn().SetWriteDeadline(past)
	if o.backlog != nil {
		o.backlog.clear()
		o.account()
		if tcp := tcpOf(o.conn()); tcp != nil {
			_ = tcp.SetLinger(0) // or the kernel would keep its share for minutes
		}
	}
}

// shed drops all that the client can do without, and reports whether there was any.
func (o *outbox) shed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.backlog == nil {
		return true // it has caught up meanwhile
	}
	before := o.backlog.size()
	o.backlog.keepNewestStates()
	o.backlog.dropChatter(0)
	o.account()
	return o.backlog.size() < before || before <= unbudgetedBytes
}

// wait returns when nothing is being written. After finish that takes closeGrace at most.
func (o *outbox) wait() {
	o.mu.Lock()
	backlog := o.backlog
	o.mu.Unlock()
	if backlog != nil {
		<-backlog.drained
	}
}

func (o *outbox) isCutOff() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.cutOff
}

func (o *outbox) push(frames []byte, encoded []*messages.ServerMessage) {
	if held := o.held; held != nil {
		o.held = nil
		o.push(held, nil)
	}
	if o.cutOff || len(frames) == 0 {
		return
	}
	written := 0
	if o.backlog == nil {
		if written = o.offer(frames); written == len(frames) && !o.tls.hasUnsent() {
			return
		}
		o.backlog = newBacklog(time.Now())
		go o.drain(o.backlog.drained)
	}
	o.backlog.add(frames, encoded, written, time.Now())
}

// offer writes what can be written without waiting.
func (o *outbox) offer(frames []byte) (taken int) {
	if o.tls != nil {
		return o.tls.offer(frames)
	}
	return o.direct.write(frames)
}

// account tells the server's budget what the backlog holds now, and reports whether that is exceeded.
func (o *outbox) account() (overBudget bool) {
	size := o.backlog.size()
	if size <= unbudgetedBytes {
		size = 0
	}
	if size == o.backlog.budgeted {
		return false
	}
	o.backlog.budgeted = size
	return o.owner.g.output.set(o.owner, size)
}

func (o *outbox) drain(done chan struct{}) {
	defer close(done)
	for batch := o.next(); batch != nil; batch = o.next() {
		if _, err := o.conn().Write(batch); err != nil {
			o.finish(nil)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				o.owner.close(slowReader)
			} else {
				o.owner.close(lost)
			}
		}
	}
}

// next takes the bytes for one write, or ends the draining.
func (o *outbox) next() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	batch := o.backlog.take(time.Now())
	o.account()
	if batch == nil && !o.cutOff && o.tls.hasUnsent() {
		batch = []byte{} // the rest of a record goes out with any write
	}
	switch {
	case batch == nil && o.finished:
		o.backlog = nil
		o.closeWrite()
	case batch == nil:
		o.backlog = nil
		_ = o.conn().SetWriteDeadline(time.Time{}) // once expired, it would send the next write the slow way
	case !o.finished:
		_ = o.conn().SetWriteDeadline(time.Now().Add(writeTimeout))
	}
	return batch
}

// closeWrite lets the client see the end, so that it hangs up without waiting for us.
func (o *outbox) closeWrite() {
	if o.cutOff {
		return
	}
	if o.tls != nil {
		_ = o.tls.encrypted.CloseWrite()
	}
	if tcp := tcpOf(o.conn()); tcp != nil {
		_ = tcp.CloseWrite()
	}
}
