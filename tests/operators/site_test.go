package operators_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skip2/go-qrcode"
	"golang.org/x/text/encoding/unicode"

	"github.com/wizard/wizard/internal/network/lan"
	"github.com/wizard/wizard/tests/internal/rig"
)

// getWith sends headers, each "Name: value". Host is one of them.
func getWith(t *testing.T, url string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, url, nil)
	must(t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func legalFile(t *testing.T, content string) rig.Settings {
	name := filepath.Join(t.TempDir(), "legal.txt")
	write(t, name, content)
	return rig.Settings{"LEGAL_FILE": name}
}

func TestTheLegalPageIsTheFilesTextHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	const text = "Müller & Söhne\n<script>post@example.org</script>\n"
	onWindows := strings.ReplaceAll(text, "\n", "\r\n")
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(onWindows)
	must(t, err)
	for _, saved := range []string{text, "\ufeff" + onWindows, inUTF16} {
		server := rig.Serve(t, legalFile(t, saved), rig.Settings{"BASE_PATH": "/wizard/"})
		if got := get(t, server.URL("legal")); got != text {
			t.Errorf("saved as %q, it is served as %q", saved, got)
		}
		wantAll(t, getWith(t, server.URL("legal"), "Accept: text/html"), "<p>Müller &amp; Söhne\n&lt;script&gt;post")
	}
	if body, found := tryGet(rig.Serve(t).URL("legal")); found {
		t.Errorf("without LEGAL_FILE, there is the page %q", body)
	}
}

func TestALegalFileThatIsNoTextStopsTheStart(t *testing.T) {
	t.Parallel()
	for content, says := range map[string]string{"M\xfcller": "UTF-8", " \r\n": "empty", strings.Repeat("x", 300<<10): "256 KiB"} {
		wantFailure(t, rig.NewServer(t, legalFile(t, content)).Settings, "serve", 1, "LEGAL_FILE", says)
	}
	wantFailure(t, rig.NewServer(t, rig.Settings{"LEGAL_FILE": "absent.txt"}).Settings, "serve", 1, "LEGAL_FILE", "check the path")
}

func TestTheLegalTemplateNamesTheDefaultPeriods(t *testing.T) {
	t.Parallel()
	s, template := defaults(t), read(t, repository+"/deploy/legal.txt")
	minutes, hours := s.SessionTTL.Minutes(), s.GameTTL.Hours()
	wantAll(t, template, fmt.Sprint(minutes, " minutes"), fmt.Sprint(minutes, " Minuten"), fmt.Sprint(hours, " hours"), fmt.Sprint(hours, " Stunden"))
	for _, days := range []float64{s.ResultTTL.Hours() / 24, s.BackupEvery.Hours() / 24 * float64(s.BackupKeep)} {
		wantAll(t, template, fmt.Sprint(days, " days"), fmt.Sprint(days, " Tage"))
	}
}

var inviteInPage = regexp.MustCompile(`name="invite-url" content="([^"]*)"`)

func inviteURL(t *testing.T, page string, headers ...string) string {
	t.Helper()
	return inviteInPage.FindStringSubmatch(getWith(t, page, headers...))[1]
}

// It listens on every interface, as on a laptop, and is asked at this machine's own addresses only.
func TestOnlyTheHostLearnsTheAddressOnTheNetwork(t *testing.T) {
	t.Parallel()
	ip, found := lan.Address()
	if !found {
		t.Skip("this machine is on no network")
	}
	onLaptop := func(settings rig.Settings) (server *rig.Server, forFriends string) {
		server = rig.NewServer(t, rig.Settings{"LOG_FORMAT": "console"}, settings)
		server.Settings["LISTEN_ADDR"] = ":" + port(server.Addr)
		server.Start()
		return server, "http://" + net.JoinHostPort(ip.String(), port(server.Addr)) + "/"
	}
	server, forFriends := onLaptop(nil)
	code, err := qrcode.New(forFriends, qrcode.Low)
	must(t, err)
	rig.Eventually(t, "the address is printed", func() bool { return strings.Contains(server.Stdout.String(), forFriends) })
	wantAll(t, server.Stdout.String(), code.ToSmallString(false))
	if got := inviteURL(t, server.URL(""), "Host: localhost:8080"); got != forFriends {
		t.Errorf("the host invites to %q, want %q", got, forFriends)
	}

	behindProxy, _ := onLaptop(rig.Settings{"TRUSTED_PROXIES": "127.0.0.1"})
	switchedOff, _ := onLaptop(rig.Settings{"INVITE_URL": "off"})
	for who, got := range map[string]string{
		"a visitor through a tunnel":             inviteURL(t, server.URL(""), "Host: wizard.example.org"),
		"a client of a proxy that rewrites Host": inviteURL(t, server.URL(""), "X-Forwarded-For: 198.51.100.1"),
		"a visitor who claims to be local":       inviteURL(t, forFriends, "Host: localhost"),
		"a trusted proxy":                        inviteURL(t, behindProxy.URL("")),
		"the host, with INVITE_URL=off":          inviteURL(t, switchedOff.URL("")),
		"the host of a server on loopback":       inviteURL(t, rig.Serve(t).URL("")),
	} {
		if got != "" {
			t.Errorf("%s is told %s", who, got)
		}
	}
}
