package admin

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"
)

// healthTimeout leaves room for two checks within a container's time-out of 5 s.
const healthTimeout = 2 * time.Second

// CheckServer asks the server that listens on listenAddr for its /health.
func CheckServer(ctx context.Context, listenAddr, basePath string) error {
	address := "http://" + reachable(listenAddr) + basePath + "health"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	// The default transport would heed HTTP_PROXY.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: healthTimeout}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("no server answers at %s: %w", address, withoutURL(err))
	}
	defer response.Body.Close()
	var health struct{ Status string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&health) != nil || health.Status != "ok" {
		return fmt.Errorf("%s answers %q, but not as a Wizard server does: check LISTEN_ADDR and BASE_PATH", address, response.Status)
	}
	return nil
}

// CheckWorker asks the endpoint that listens on remoteAddr for a sign of life. The kernel accepts
// connections even for a frozen process, so it waits for a handshake. That needs no secret.
func CheckWorker(ctx context.Context, remoteAddr string, overTLS bool) error {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	address := reachable(remoteAddr)
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err == nil {
		defer conn.Close()
		context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
		err = handshake(conn, overTLS)
	}
	if err != nil {
		return fmt.Errorf("no worker answers at %s: %w", address, err)
	}
	return nil
}

func handshake(conn net.Conn, overTLS bool) error {
	if overTLS {
		// No data is exchanged, so the certificate need not be verified.
		return tls.Client(conn, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h2"}}).Handshake()
	}
	const settingsFrame = 4
	const preface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00"
	_, _ = io.WriteString(conn, preface) // a failure shows in the read
	var header [9]byte
	if _, err := io.ReadFull(conn, header[:]); err != nil {
		return err
	}
	if header[3] != settingsFrame {
		return errors.New("something else listens there: check REMOTE_ADDR")
	}
	return nil
}

// reachable turns an address that means "every interface" into the loopback one.
func reachable(listenAddr string) string {
	host, port, _ := net.SplitHostPort(listenAddr)
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "127.0.0.1" // Go listens on both families for either's unspecified address
	}
	return net.JoinHostPort(host, port)
}
