package admin

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

const (
	socketName = "admin.sock"
	// longestPath is what a socket's address holds on macOS. Linux allows four bytes more.
	longestPath = 103
)

// listen opens the socket in dataDir, in place of any that a killed server left there. The caller
// must own the folder. The socket is made in a private folder and then moved, so that there is no
// moment at which another user could open it, whatever the umask.
func listen(dataDir string) (net.Listener, error) {
	private := filepath.Join(dataDir, ".admin")
	if err := errors.Join(os.RemoveAll(private), os.Mkdir(private, 0o700)); err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)

	address, done, err := socketAddress(private)
	if err != nil {
		return nil, err
	}
	defer done()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)

	draft := filepath.Join(private, socketName)
	if err = os.Chmod(draft, 0o600); err == nil {
		err = os.Rename(draft, filepath.Join(dataDir, socketName))
	}
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

func dial(ctx context.Context, dataDir string) (net.Conn, error) {
	address, done, err := socketAddress(dataDir)
	if err != nil {
		return nil, err
	}
	defer done()
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

// socketAddress returns a name for the socket in dir that fits into a socket's address, however
// long dir is. It is valid until done is called.
func socketAddress(dir string) (address string, done func(), err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", nil, err
	}
	if address = filepath.Join(dir, socketName); len(address) <= longestPath {
		return address, func() {}, nil
	}
	if runtime.GOOS == "linux" {
		// This needs no writable /tmp, which a container may lack.
		folder, err := os.Open(dir)
		if err != nil {
			return "", nil, err
		}
		return fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName), func() { _ = folder.Close() }, nil
	}
	return linkedAddress(dir)
}

func linkedAddress(dir string) (address string, done func(), err error) {
	temp, err := os.MkdirTemp("", "wizard")
	if err != nil {
		return "", nil, err
	}
	link := filepath.Join(temp, "d")
	done = func() { _, _ = os.Remove(link), os.Remove(temp) }
	if err := os.Symlink(dir, link); err != nil {
		done()
		return "", nil, err
	}
	return filepath.Join(link, socketName), done, nil
}
