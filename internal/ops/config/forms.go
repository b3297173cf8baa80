package config

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	// largest bounds numbers, so that twice a limit still fits in 32 bits.
	largest = 1_000_000_000
	// longest bounds durations, so that adding a few of them cannot overflow.
	longest = 10 * 365 * 24 * time.Hour
)

// A form is a way to write a value.
type form struct {
	placeholder string
	allowed     string // completes "use …"
	parse       func(text string) (value any, ok bool)
}

func newForm[T any](placeholder, allowed string, parse func(string) (T, bool)) form {
	return form{placeholder, allowed, func(text string) (any, bool) { return parse(text) }}
}

var forms = map[string]form{
	"address": newForm("ADDR", "a port or host:port, such as :8080 or 127.0.0.1:8080", parseListenAddr),
	"agent":   newForm("NAME", "the name of a built-in agent or a program, such as search", parseAgentName),
	"folder":  newForm("DIR", "a folder, such as /var/backups/wizard", parseLine),
	"path":    newForm("PATH", "a path of letters, digits and - _ . ~, such as /wizard/", parsePath),
	"share":   newForm("SHARE", "a share above 0, such as 0.8 or 80%", parseShare),
	"peer":    newForm("HOST:PORT", "host:port, such as 10.0.0.5:8090", parsePeer),
	"[]peer":  newForm("HOST:PORT,...", "host:port with commas between, such as ai1:8090,ai2:8090", listOf(parsePeer)),
	"[]origin": newForm("ORIGIN,...", "* or origins with commas between, such as https://example.org,http://localhost:5173",
		listOf(parseOrigin)),
	"[]site":         newForm("NAME,...", "a host name such as wizard.example.org, or several with commas between", listOf(parseSite)),
	"url":            newForm("URL", "an address that begins with https://", parseHTTPSURL),
	"invite":         newForm("URL", "auto, off, or the page's address, such as http://192.168.1.20:8080", parseInviteURL),
	"address or off": newForm("ADDR", "a port or host:port, such as :80, or off", parseAddrOrOff),
}

func (s Setting) form() form {
	name := s.tag.Get("form")
	if _, isList := s.field.Interface().([]string); isList {
		name = "[]" + name
	}
	if f, ok := forms[name]; ok {
		return f
	}
	switch s.field.Interface().(type) {
	case time.Duration:
		return durationForm(s.has("zero"))
	case int:
		return wholeForm(s.has("zero"), s.tag.Get("max"))
	case float64:
		return newForm("RATE", "a number above 0, such as 10 or 0.5", parsePositive)
	case []netip.Prefix:
		return newForm("RANGE,...", "IP addresses or ranges with commas between, such as 127.0.0.1,10.0.0.0/8", listOf(parsePrefix))
	}
	if s.has("words") {
		return wordForm(strings.Split(s.tag.Get("words"), ","))
	}
	return newForm("TEXT", "text on one line", parseLine)
}

func parseLine(text string) (string, bool) {
	return text, !strings.ContainsFunc(text, unicode.IsControl)
}

func wordForm(words []string) form {
	return newForm("WORD", "one of "+strings.Join(words, ", "), func(text string) (string, bool) {
		word := strings.ToLower(text)
		if word == "warning" {
			word = "warn"
		}
		return word, slices.Contains(words, word)
	})
}

func wholeForm(zero bool, maxTag string) form {
	low, high := 1, largest
	if zero {
		low = 0
	}
	if n, err := strconv.Atoi(maxTag); err == nil {
		high = n
	}
	return newForm("N", fmt.Sprintf("a whole number from %d to %d", low, high), func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && low <= n && n <= high
	})
}

func durationForm(zero bool) form {
	allowed := "seconds or a time with a unit, such as 0.8, 800ms, 30m or 24h"
	if !zero {
		allowed += ", above 0"
	}
	return newForm("TIME", allowed, func(text string) (time.Duration, bool) {
		d, ok := ParseDuration(text)
		return d, ok && (zero || d > 0)
	})
}

var (
	decimal = regexp.MustCompile(`^(\d+([.,]\d*)?|[.,]\d+)$`)
	// thousands matches "1,000", which is a thousand in one country and one in the next.
	thousands    = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
	durationPart = regexp.MustCompile(`^([\d.,]+)\pZ*([a-zµ]*)\pZ*`)
	hostName     = regexp.MustCompile(`^[\w.-]*$`)
	plainPath    = regexp.MustCompile(`^[\w.~/-]+$`)
)

// parseNumber reads a number that is not negative, with a decimal point or comma.
func parseNumber(text string) (float64, bool) {
	if !decimal.MatchString(text) || thousands.MatchString(text) {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return n, err == nil && n <= largest
}

func parsePositive(text string) (float64, bool) {
	n, ok := parseNumber(text)
	return n, ok && n > 0
}

func parseShare(text string) (float64, bool) {
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		n, ok := parsePositive(strings.TrimSpace(percent))
		return n / 100, ok
	}
	return parsePositive(text)
}

func parseUnit(name string) (time.Duration, bool) {
	switch name {
	case "us", "µs":
		return time.Microsecond, true
	case "ms":
		return time.Millisecond, true
	case "s", "sec", "secs", "second", "seconds":
		return time.Second, true
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute, true
	case "h", "hr", "hour", "hours":
		return time.Hour, true
	case "d", "day", "days":
		return 24 * time.Hour, true
	}
	return 0, false
}

// ParseDuration reads plain seconds ("0.8", "0,8") or a time with units
// ("800ms", "30 s", "1h 30min"), from 0 to ten years.
func ParseDuration(text string) (time.Duration, bool) {
	rest := strings.ToLower(clean(text))
	if rest == "" || decimal.MatchString(rest) {
		rest += "s"
	}
	var total float64
	for rest != "" {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, false
		}
		n, isNumber := parseNumber(part[1])
		unit, isUnit := parseUnit(part[2])
		total += n * float64(unit)
		if !isNumber || !isUnit || total > float64(longest) {
			return 0, false
		}
		rest = rest[len(part[0]):]
	}
	return time.Duration(total + 0.5), true
}

func listOf[T any](parse func(string) (T, bool)) func(string) ([]T, bool) {
	return func(text string) (list []T, ok bool) {
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			value, ok := parse(clean(item))
			if !ok {
				return nil, false
			}
			list = append(list, value)
		}
		return list, true
	}
}

func splitAddr(text string) (host string, port uint64, ok bool) {
	host, digits, err := net.SplitHostPort(text)
	if err != nil {
		return "", 0, false
	}
	_, notIP := netip.ParseAddr(host)
	port, err = strconv.ParseUint(digits, 10, 16)
	return host, port, err == nil && (notIP == nil || hostName.MatchString(host))
}

func parseListenAddr(text string) (string, bool) {
	if !strings.Contains(text, ":") {
		text = ":" + text
	}
	_, _, ok := splitAddr(text)
	return text, ok
}

func parsePeer(text string) (string, bool) {
	host, port, ok := splitAddr(text)
	return text, ok && host != "" && port != 0
}

func parsePath(text string) (string, bool) {
	ok := plainPath.MatchString(text) && !strings.Contains(text, "..")
	return strings.TrimSuffix(path.Clean("/"+text), "/") + "/", ok
}

func parsePrefix(text string) (netip.Prefix, bool) {
	if addr, err := netip.ParseAddr(text); err == nil {
		addr = addr.Unmap()
		return netip.PrefixFrom(addr, addr.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	if err == nil && prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return prefix.Masked(), err == nil
}

// parseOrigin writes an origin as a browser sends it.
func parseOrigin(text string) (string, bool) {
	if text == "*" {
		return text, true
	}
	u, err := url.Parse(strings.TrimSuffix(strings.ToLower(text), "/"))
	if err != nil || u.Host == "" || strings.Contains(u.Host, "*") || u.String() != u.Scheme+"://"+u.Host {
		return "", false
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return strings.TrimSuffix(u.String(), usualPort), u.Scheme != ""
}
