package gateway

import (
	"context"
	"net/http"
)

type addressKeyInContext struct{}

// ClientAddress returns the key under which limits count the sender of a request to Options.Results.
func ClientAddress(r *http.Request) string {
	address, _ := r.Context().Value(addressKeyInContext{}).(string)
	return address
}

func (g *Gateway) serveResults(w http.ResponseWriter, r *http.Request, base string) {
	ctx := context.WithValue(r.Context(), addressKeyInContext{}, g.clientAddress(r))
	http.StripPrefix(base, g.options.Results).ServeHTTP(w, r.WithContext(ctx))
}
