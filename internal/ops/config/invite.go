package config

import (
	"net/url"
	"strings"
)

// InviteAuto is the INVITE_URL with which the server finds its address by itself.
const InviteAuto = "auto"

func parseInviteURL(text string) (string, bool) {
	switch {
	case strings.EqualFold(text, InviteAuto):
		return InviteAuto, true
	case isOff(text):
		return "off", true
	case !strings.Contains(text, "://"):
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return "", false
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(u.Path, "/") + "/"}).String(), true
}
