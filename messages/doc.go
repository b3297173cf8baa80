// Package messages is the schema in proto/ as Go types, and its JSON encoding.
//
// A message is never changed after it has been sent: on one node the sender and every receiver
// share the same value.
package messages
