package rig

import (
	"crypto/tls"
	"io"
	"net"
	"testing"
)

// Tunnel returns a plain loopback address that leads to a TLS one, for clients that speak no TLS.
func Tunnel(t testing.TB, dialer *tls.Dialer, secureAddr string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_, _ = to.Close(), from.Close()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go func() {
				far, err := dialer.Dial("tcp", secureAddr)
				if err != nil {
					_ = near.Close()
					return
				}
				go pump(far, near)
				pump(near, far)
			}()
		}
	}()
	return listener.Addr().String()
}
