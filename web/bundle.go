package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed dist
var dist embed.FS

const (
	indexPage = "index.html"
	// buildMark stands in the page where the build belongs: a file cannot hold its own hash.
	buildMark = "__BUILD__"
)

// The system's own table is not used: on Windows it may call a script plain text, which nosniff then blocks.
var contentTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".html":        "text/html; charset=utf-8",
	".jpg":         "image/jpeg",
	".js":          "text/javascript; charset=utf-8",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".txt":         "text/plain; charset=utf-8",
	".webmanifest": "application/manifest+json",
	".woff2":       "font/woff2",
}

type file struct {
	contentType    string
	hash           string
	plain, gzipped []byte
}

type bundle struct {
	build string
	files map[string]file
}

// embedded compresses each file once, so that a request costs no more than a copy.
var embedded = sync.OnceValue(func() bundle {
	b, err := readBundle()
	if err != nil {
		panic(fmt.Sprintf("the embedded client is unreadable: %v", err))
	}
	return b
})

func readBundle() (bundle, error) {
	contents := map[string][]byte{}
	var listing []byte
	err := fs.WalkDir(dist, "dist", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := dist.ReadFile(name)
		contents[strings.TrimPrefix(name, "dist/")] = data
		listing = fmt.Appendln(listing, name, shortHash(data))
		return err
	})
	if err != nil {
		return bundle{}, err
	}

	b := bundle{build: shortHash(listing), files: map[string]file{}}
	contents[indexPage] = bytes.ReplaceAll(contents[indexPage], []byte(buildMark), []byte(b.build))
	for name, data := range contents {
		contentType, ok := contentTypes[path.Ext(name)]
		if !ok {
			return bundle{}, fmt.Errorf("%s has no known content type", name)
		}
		gzipped, err := compress(data)
		if err != nil {
			return bundle{}, err
		}
		b.files[name] = file{contentType: contentType, hash: shortHash(data), plain: data, gzipped: gzipped}
	}
	return b, nil
}

func compress(data []byte) ([]byte, error) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write(data); err != nil {
		return nil, err
	}
	err := w.Close()
	return out.Bytes(), err
}

func shortHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:5])
}
