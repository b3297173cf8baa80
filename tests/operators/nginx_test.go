package operators_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// nginxSite is an existing site that includes deploy/nginx.conf, with the server that its comment asks for.
type nginxSite struct {
	addr, accessLog string
	nginx           *rig.Process
	server          *rig.Server
}

// behindNginx puts the site's own rules before the snippet.
func behindNginx(t *testing.T, rules string) nginxSite {
	t.Helper()
	needLinux(t)
	nginx, snippet := rig.Program(t, "nginx"), read(t, repository+"/deploy/nginx.conf")
	settings := rig.Settings{}
	for _, assignment := range regexp.MustCompile(`([A-Z_]+)=(\S+)`).FindAllStringSubmatch(snippet, -1) {
		settings[assignment[1]] = assignment[2]
	}
	upstream, dir := settings["LISTEN_ADDR"], t.TempDir()
	site := nginxSite{addr: rig.FreeAddr(t), accessLog: filepath.Join(dir, "access.log"),
		server: rig.Serve(t, rig.Fast, rig.Roomy, settings, rig.Settings{"LISTEN_ADDR": rig.FreeAddr(t)})}

	write(t, filepath.Join(dir, "wizard.conf"), replace(t, snippet, upstream, site.server.Addr))
	write(t, filepath.Join(dir, "nginx.conf"), fmt.Sprintf(`daemon off; master_process off; pid pid; error_log stderr info; events {}
		http {
			access_log access.log;
			client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
			server { listen %s; %s include wizard.conf; }
		}`, site.addr, rules))
	site.nginx = rig.Start(t, exec.Command(nginx, "-p", dir, "-c", "nginx.conf", "-e", "stderr"))
	rig.Eventually(t, "nginx answers", func() bool {
		_, ok := tryGet("http://" + site.addr + "/wizard/health")
		return ok
	})
	return site
}

func TestGameThroughNginx(t *testing.T) {
	t.Parallel()
	site := behindNginx(t, "")
	get(t, "http://"+site.addr+"/wizard") // people leave out the slash
	wantPage(t, "http://"+site.addr+"/wizard/")
	playAsForger(t, site.server.Settings, forger("ws://"+site.addr+"/wizard/ws", "http://"+site.addr))
}

func TestTheRulesOfAnNginxSiteLeaveThePageAlone(t *testing.T) {
	t.Parallel()
	site := behindNginx(t, `expires 7d; location ~* \.(js|css)$ { expires 30d; }`)
	wantPage(t, "http://"+site.addr+"/wizard/")
	keeps := func(addr string) string {
		response, err := http.Head("http://" + addr + "/wizard/")
		must(t, err)
		defer response.Body.Close()
		return response.Header.Get("Cache-Control")
	}
	if direct, proxied := keeps(site.server.Addr), keeps(site.addr); proxied != direct {
		t.Errorf("the page's Cache-Control is %q, and through nginx %q", direct, proxied)
	}
}

// nginx sees a request over HTTP/3 as it sees this one: the host is named, but in no Host header.
func TestNginxServesThePageWithoutAHostHeader(t *testing.T) {
	t.Parallel()
	conn, err := net.Dial("tcp", behindNginx(t, "").addr)
	must(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET http://wizard.example/wizard/ HTTP/1.0\r\n\r\n")
	must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	wantAll(t, string(page), "<title>Wizard")
}

func TestNginxLogsNoToken(t *testing.T) {
	t.Parallel()
	site := behindNginx(t, "")
	site.server.Kill()
	for _, link := range []string{"/wizard/%23seat=sesame", "/wizard/index.html%23seat%3Dsesame?from=chat"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+site.addr+link, nil)
		must(t, err)
		response, err := http.DefaultTransport.RoundTrip(request)
		must(t, err)
		must(t, response.Body.Close())
		if target, _ := response.Location(); fmt.Sprint(target) != "http://"+site.addr+"/wizard/#seat=sesame" {
			t.Errorf("%s leads to %v", link, target)
		}
	}
	wantNoTokenLogged(t, "ws://"+site.addr+"/wizard/ws", func() string { return site.nginx.Log() + read(t, site.accessLog) },
		"while connecting to upstream", `/wizard/ws HTTP/1.1" 502`)
}
